import { writeSync } from "node:fs";
import type { IPty } from "@lydell/node-pty";
import { MAX_TYPED_CHARS } from "../contract/terminals.ts";
import { codeOf } from "../system-errors.ts";

/** Nothing says when a pty has room again. A paste tries again at once, and less often while nobody reads it. */
const RETRY_MS = { first: 1, longest: 250 };
const CTRL_C = "\x03";

/** Writes to a pty. Its own writer has an endless queue, and spins for as long as the program does not read. */
export function openKeyboard(pty: IPty & { fd?: number }) {
  const { fd } = pty;
  let waiting = Buffer.alloc(0);
  let retry: NodeJS.Timeout | undefined;
  let isOpen = true;

  function flush(fd: number, retryMs: number): void {
    clearTimeout(retry);
    const before = waiting.length;
    try {
      while (waiting.length > 0) waiting = waiting.subarray(writeSync(fd, waiting));
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") return;
      const delayMs = waiting.length < before ? RETRY_MS.first : retryMs;
      retry = setTimeout(flush, delayMs, fd, Math.min(delayMs * 2, RETRY_MS.longest));
    }
  }

  return {
    /** False if too much is already waiting. */
    type(text: string): boolean {
      if (!isOpen) return true;
      if (fd === undefined || process.platform === "win32") {
        pty.write(text);
        return true;
      }
      // An interrupt must not wait behind the paste that it is meant to end.
      if (text === CTRL_C) waiting = Buffer.alloc(0);
      if (waiting.length + text.length > MAX_TYPED_CHARS) return false;
      waiting = Buffer.concat([waiting, Buffer.from(text)]);
      flush(fd, RETRY_MS.first);
      return true;
    },

    /** The descriptor's number may soon be another terminal's. */
    close(): void {
      isOpen = false;
      clearTimeout(retry);
    },
  };
}
