import { constants, existsSync } from "node:fs";
import { chmod, copyFile, mkdir, readdir, rename, rm } from "node:fs/promises";
import { extname, join } from "node:path";
import type { StoredFile } from "../contract/enclosures.ts";
import type { Core } from "../engine/core.ts";
import { type Home, outputsOf } from "../home.ts";
import type { Blobs } from "../store/blobs.ts";
import { onceReleased } from "../store/once-released.ts";
import { asStorageError } from "../store/storage-error.ts";
import { isDeviceName } from "../windows-paths.ts";

/** At four bytes a character, still within the 255 that file systems allow. */
const NAME_CHARS = { stem: 48, extension: 12 };
/** Of its blob's hash, which names the folder that a copy is in. */
const HASH_CHARS = 12;

let copies = 0;

/** Among an agent's outputs, which it can always read and never write, and which go when it does. */
export function attachedFolder(home: Home, agent: string): string {
  return join(outputsOf(home, agent), "attached");
}

/** A name that is one plain word to any shell and file system, and no option, hidden file or way out of its folder. */
export function safeName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}\p{M}._-]+/gu, "_").replace(/^[._-]+|[._]+$/g, "");
  const extension = extname(plain);
  const first = (text: string, chars: number) => [...text].slice(0, chars).join("");
  const stem = first(plain.slice(0, plain.length - extension.length), NAME_CHARS.stem) || "file";
  return (isDeviceName(stem) ? `_${stem}` : stem) + first(extension, NAME_CHARS.extension);
}

/** Gives an agent its own copy, and returns the path. Not a link: an agent with full access could alter the blob. */
export async function copyFor(home: Home, blobs: Blobs, agent: string, { name, blob }: StoredFile): Promise<string> {
  const folder = join(attachedFolder(home, agent), blob.slice(0, HASH_CHARS));
  const path = join(folder, safeName(name));
  if (existsSync(path)) return path;
  const partial = join(folder, `.partial-${copies++}`);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await copyFile(blobs.pathOf(blob), partial, constants.COPYFILE_FICLONE);
    await onceReleased(() => rename(partial, path));
    await chmod(path, 0o400);
    return path;
  } catch (error) {
    await rm(partial, { force: true });
    throw asStorageError(error);
  }
}

/** Removes the copies of files that no conversation holds any more. An agent may outlive its earlier conversations. */
export async function collectCopies({ store }: Core, home: Home): Promise<void> {
  const holder = store.sql("SELECT 1 FROM blob_uses WHERE blob BETWEEN @start AND @start || 'g'");
  const namesIn = (folder: string) => readdir(folder).catch(() => []);
  for (const agent of await namesIn(home.outputs)) {
    const attached = join(home.outputs, agent, "attached");
    for (const start of await namesIn(attached))
      if (!holder.get({ start })) await rm(join(attached, start), { recursive: true, force: true });
  }
}
