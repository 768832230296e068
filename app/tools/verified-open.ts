import { closeSync, constants, mkdirSync, openSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import { codeOf } from "../system-errors.ts";

// A path is checked when it is resolved, but a command may put a link in its way a moment later.
// So what counts is what was opened.

const linux = process.platform === "linux";
/** macOS can refuse a link anywhere in a path (O_NOFOLLOW_ANY). Linux is asked afterwards where the file is. */
export const NO_LINKS = process.platform === "darwin" ? 0x2000_0000 : constants.O_NOFOLLOW;
/** Linux's O_PATH: holds any kind of file without opening it for reading. */
export const ONLY_HOLD = 0o1000_0000;

/** Opens what is at a real path, and nothing that a link has since put there. */
export function openVerified(path: string, flags: number): number {
  const fd = openSync(path, flags | NO_LINKS);
  if (!linux || [path, `${path} (deleted)`].includes(readlinkSync(`/proc/self/fd/${fd}`))) return fd;
  closeSync(fd);
  throw moved(path);
}

export interface HeldFolder extends Disposable {
  /** A path to an entry of this very folder, whatever happens to the names above it. */
  at(name: string): string;
}

export function holdFolder(path: string): HeldFolder {
  if (linux) {
    const fd = openVerified(path, ONLY_HOLD | constants.O_DIRECTORY);
    return { at: (name) => `/proc/self/fd/${fd}/${name}`, [Symbol.dispose]: () => closeSync(fd) };
  }
  // Node has no `openat`, so elsewhere the folder is checked anew at each use.
  const at = (name: string) => {
    if (realpathSync.native(path) !== path) throw moved(path);
    return join(path, name);
  };
  at(".");
  return { at, [Symbol.dispose]() {} };
}

/** Makes the folder too, each level through the one above it. `onMade` is told of every new one. */
export function holdNewFolder(path: string, onMade: (folder: string) => void): HeldFolder {
  try {
    return holdFolder(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || dirname(path) === path) throw error;
  }
  using parent = holdNewFolder(dirname(path), onMade);
  mkdirSync(parent.at(basename(path)), { recursive: true });
  onMade(path);
  return holdFolder(path);
}

function moved(path: string): ParlorError {
  return new ParlorError("refused", `${path} was moved or replaced by a link while it was being opened. Try again.`);
}
