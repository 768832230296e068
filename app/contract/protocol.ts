import type { ErrorCode } from "./errors.ts";
import type { ParlorEvent } from "./events.ts";

// Every transport carries the same JSON texts, in order: one a WebSocket or MessagePort message,
// one a line on the local socket. A transport checks who is calling before it passes any along.

export interface CallMessage {
  id: number;
  call: string;
  input: unknown;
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
