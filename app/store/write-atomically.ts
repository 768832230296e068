import { randomBytes } from "node:crypto";
import { open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { onceReleased } from "./once-released.ts";
import { asStorageError } from "./storage-error.ts";

/** Replaces one of Parlor's own files, so that a crash leaves either all of the old or all of the new. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const temporary = join(dirname(path), `.parlor-${randomBytes(6).toString("hex")}`);
  try {
    await using file = await open(temporary, "wx", 0o600);
    await file.writeFile(content);
    await file.sync();
    await onceReleased(() => rename(temporary, path));
    await syncFolder(dirname(path));
  } catch (error) {
    await rm(temporary, { force: true });
    throw asStorageError(error);
  }
}

/** Flushes what a copy or another process wrote. Windows flushes only a file that is open for writing. */
export async function syncFile(path: string): Promise<void> {
  await using file = await open(path, "r+");
  await file.sync();
}

/** Makes a rename survive a power cut. Windows cannot open a folder, and journals renames itself. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  await using folder = await open(path);
  await folder.sync();
}
