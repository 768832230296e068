import { type ErrorCode, ParlorError } from "./errors.ts";
import type { ParlorEvent } from "./events.ts";
import { formatBytes } from "./format-bytes.ts";
import { MAX_CALL_BYTES } from "./limits.ts";

// Every transport carries the same JSON texts, in order: one a WebSocket or MessagePort message,
// one a line on the local socket. A transport checks who is calling before it passes any along.

export interface CallMessage {
  id: number;
  call: string;
  input: unknown;
}

/** Both ends check, because a socket can only hang up on a call that is too large. */
export function checkCallSize(message: string): void {
  // A character is at most three bytes, so nearly every call is spared the count.
  if (message.length * 3 <= MAX_CALL_BYTES || new Blob([message]).size <= MAX_CALL_BYTES) return;
  const most = formatBytes(MAX_CALL_BYTES);
  throw new ParlorError(
    "refused",
    `That is more than the ${most} that Parlor takes at once. Put it in a file instead.`,
  );
}

export type HostMessage =
  | { id: number; output?: unknown }
  | { id: number; error: { code: ErrorCode; message: string } }
  /** `seq` counts a connection's events from 1. */
  | { seq: number; event: ParlorEvent };

/** The host's end of one connection, as a transport sees it. */
export interface Connection {
  receive(message: string): void;
  close(): void;
}
