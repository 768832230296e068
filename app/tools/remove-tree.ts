import { closeSync, constants, openSync } from "node:fs";
import { readdir, rm, rmdir } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { codeOf } from "../system-errors.ts";
import { ONLY_HOLD } from "./verified-open.ts";

/** Together they outlast a command that is being ended, and still adds files. */
const MAX_RETRIES = 3;
const RETRY_MS = 200;

/**
 * Removes a folder in which a command may still be at work. Node's own removal goes by names, so a folder that is
 * swapped for a link meanwhile would lead it outside. On Linux, each level is reached through the one above it.
 */
export async function removeTree(path: string): Promise<void> {
  if (process.platform !== "linux") return rm(path, { recursive: true, force: true, maxRetries: MAX_RETRIES });
  for (let retries = 0; ; retries++) {
    try {
      return await remove(Buffer.from(path));
    } catch (error) {
      if (retries === MAX_RETRIES) throw error;
      await delay(RETRY_MS);
    }
  }
}

/** In bytes, since a name need not be text. */
async function remove(entry: Buffer): Promise<void> {
  let fd: number;
  try {
    fd = openSync(entry, ONLY_HOLD | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  } catch (error) {
    if (!["ENOENT", "ENOTDIR", "ELOOP"].includes(codeOf(error))) throw error;
    return rm(entry, { force: true });
  }
  try {
    const held = Buffer.from(`/proc/self/fd/${fd}/`);
    for (const name of await readdir(held, "buffer")) await remove(Buffer.concat([held, name]));
  } finally {
    closeSync(fd);
  }
  await rmdir(entry);
}
