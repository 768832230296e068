import { setTimeout as delay } from "node:timers/promises";
import { codeOf } from "../system-errors.ts";

/** Together they outlast a scan of a new file. A document that is open in a program still fails after them. */
const WAITS_MS = [10, 40, 150, 400, 1400];
const HELD = ["EPERM", "EACCES", "EBUSY"];

/** Windows refuses a rename while a virus scanner, an indexer or a reader has either file open. This tries again. */
export async function onceReleased<Result>(rename: () => Result | Promise<Result>): Promise<Result> {
  for (const waitMs of process.platform === "win32" ? WAITS_MS : []) {
    try {
      return await rename();
    } catch (error) {
      if (!HELD.includes(codeOf(error))) throw error;
      await delay(waitMs);
    }
  }
  return rename();
}
