import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readFile,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { basename, dirname, sep } from "node:path";
import { promisify } from "node:util";
import { codeOf } from "../../system-errors.ts";
import { ONLY_HOLD } from "../../tools/verified-open.ts";
import { onDisk } from "./byte-path.ts";
import { type Batch, SMALL_BYTES } from "./contents.ts";
import { ABSENT, fileVersion, folderVersion, linkVersion, trustedStampOf, unknown, type Version } from "./version.ts";

/** Holds any source file and most documents, and keeps videos and databases out of the journal. */
export const MAX_FILE_BYTES = 20 * 1024 ** 2;

export const isMissing = (error: unknown) => ["ENOENT", "ENOTDIR", "ELOOP"].includes(codeOf(error));
export const isDenied = (error: unknown) => ["EACCES", "EPERM", "EBUSY", "ENAMETOOLONG"].includes(codeOf(error));

const realPathOf = (path: string) => realpathSync.native(onDisk(path), "latin1");

/** Undefined if nothing is there. */
export function statsOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export type Reach = ReturnType<typeof reach>;

/**
 * Gives names for files that never lead through a link, and throws ELOOP where one has taken a folder's place.
 * On Linux the folder is held open, so that this holds even while a command swaps it.
 */
export function reach() {
  let held: { folder: string; fd: number } | undefined;

  function release() {
    if (held) closeSync(held.fd);
    held = undefined;
  }

  function hold(folder: string): string {
    if (held?.folder !== folder) {
      release();
      const fd = openSync(onDisk(folder), ONLY_HOLD | constants.O_DIRECTORY);
      held = { folder: readlinkSync(`/proc/self/fd/${fd}`, "latin1"), fd };
    }
    return held.folder;
  }

  return {
    to(path: string): string | Buffer {
      const folder = dirname(path);
      if ((process.platform === "linux" ? hold(folder) : realPathOf(folder)) !== folder) {
        throw Object.assign(new Error("A link has taken the place of its folder."), { code: "ELOOP" });
      }
      return onDisk(held ? `/proc/self/fd/${held.fd}${sep}${basename(path)}` : path);
    },
    [Symbol.dispose]: release,
  };
}

export interface Seen {
  version: Version;
  stamp: string;
}

/** Reads what is at a path now. `keep` takes its content, and returns the hash. */
export async function readVersion(within: Reach, path: string, keep: Batch["add"], known?: Stats): Promise<Seen> {
  try {
    const name = within.to(path);
    const stats = known ?? lstatSync(name);
    const stamp = trustedStampOf(stats);
    if (stats.isDirectory()) return { version: folderVersion(stats.mode), stamp };
    if (stats.isSymbolicLink()) return { version: linkVersion(await keep(readlinkSync(name, "buffer"))), stamp };
    return stats.isFile() ? await readRegular(name, keep) : { version: unknown("special"), stamp };
  } catch (error) {
    if (isMissing(error)) return { version: ABSENT, stamp: "" };
    if (isDenied(error)) return { version: unknown("unreadable"), stamp: "" };
    throw error;
  }
}

async function readRegular(name: string | Buffer, keep: Batch["add"]): Promise<Seen> {
  // The flags hold even if a pipe or a link has taken the file's place by now.
  const fd = openSync(name, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const stats = fstatSync(fd);
    const stamp = trustedStampOf(stats);
    if (!stats.isFile()) return { version: unknown("special"), stamp };
    if (stats.size > MAX_FILE_BYTES) return { version: unknown("large"), stamp };
    const content = stats.size <= SMALL_BYTES ? readSmall(fd, stats.size) : await promisify(readFile)(fd);
    return { version: fileVersion(stats.mode, await keep(content)), stamp };
  } finally {
    closeSync(fd);
  }
}

/** One call, where `readFileSync` makes three. A file that grows meanwhile no longer matches its stamp. */
function readSmall(fd: number, size: number): Buffer {
  const content = Buffer.allocUnsafe(size);
  let filled = 0;
  for (let got = -1; got !== 0 && filled < size; filled += got)
    got = readSync(fd, content, filled, size - filled, filled);
  return content.subarray(0, filled);
}
