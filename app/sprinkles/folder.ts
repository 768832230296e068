import { type BigIntStats, closeSync, constants, fstatSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import { openVerified } from "../tools/verified-open.ts";

export const pageAmong = (files: Listing["files"]) => Object.keys(files).find((path) => /^index\.html$/i.test(path));

/** Every sprinkle is listed on the engine's thread after a change to one, and a file is read there in one piece. */
const MAX_SPRINKLES = 50;
export const MAX_FILES = 100;
export const MAX_FILE_MB = 5;

export const sprinklesFolder = (home: Home) => join(realOrSame(join(home.root, "shared")), "sprinkles");

export interface Listing {
  /** Stamps, by path with forward slashes. */
  files: Record<string, string>;
  /** When a name in it last came or went. */
  renamedAtMs: number;
  /** A limit kept some of it from being looked at. */
  isPartial?: true;
  problem: string | null;
}

/** No program can set a file's change time, so a stamp that is the same means content that is the same. */
const stampOf = ({ ctimeNs, ino, size }: BigIntStats) => `${ctimeNs / 1000n}:${ino}:${size}`;
export const changedAtMs = (stamp: string) => Math.floor(Number.parseInt(stamp, 10) / 1000);

const statOf = (path: string) => lstatSync(path, { bigint: true, throwIfNoEntry: false });

/** Dotfiles are editors' and tools' own. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !name.startsWith("."));
  } catch {
    // It has just gone, or may not be read. Either way it has nothing to show.
    return [];
  }
}

/** Follows no link. `beforeReading` is told of each folder in time to watch it. */
export function listSprinkles(root: string, beforeReading: (folder: string) => void): Map<string, Listing> {
  if (!statOf(root)?.isDirectory()) return new Map();
  beforeReading(root);
  const found = new Map<string, Listing>();
  for (const name of namesIn(root).sort()) {
    if (!statOf(join(root, name))?.isDirectory()) continue;
    if (found.size < MAX_SPRINKLES) found.set(name, list(join(root, name), beforeReading));
    else {
      const problem = `There are more than ${MAX_SPRINKLES} sprinkles. Remove some to see this one and those after it.`;
      return found.set(name, { files: {}, renamedAtMs: 0, problem, isPartial: true });
    }
  }
  return found;
}

function list(folder: string, beforeReading: (folder: string) => void): Listing {
  const listing: Listing = { files: Object.create(null), renamedAtMs: 0, problem: null };
  const paths = [""];
  for (const path of paths) {
    const stats = statOf(join(folder, path));
    if (stats?.isDirectory()) {
      beforeReading(join(folder, path));
      listing.renamedAtMs = Math.max(listing.renamedAtMs, Number(stats.ctimeMs));
      const names = namesIn(join(folder, path));
      if (paths.length + names.length > MAX_FILES + 1)
        return { ...listing, isPartial: true, problem: `It has more than ${MAX_FILES} files and folders.` };
      paths.push(...names.map((name) => (path ? `${path}/${name}` : name)));
    } else if (stats) {
      listing.files[path] = stampOf(stats);
      if (!stats.isFile() || stats.nlink > 1) listing.problem = `${path} is a link or a special file. Use a copy.`;
      else if (stats.size > MAX_FILE_MB * 2 ** 20) listing.problem = `${path} is larger than ${MAX_FILE_MB} MB.`;
    }
  }
  return listing;
}

/** The file as it was stamped, or nothing: never what a link leads to, nor a change whose writer is not yet known. */
export function readStamped(path: string, stamp: string | undefined): Buffer<ArrayBuffer> | undefined {
  try {
    const file = openVerified(path, constants.O_RDONLY | constants.O_NONBLOCK);
    using _ = { [Symbol.dispose]: () => closeSync(file) };
    const isStamped = () => {
      const stats = fstatSync(file, { bigint: true });
      return stats.isFile() && stampOf(stats) === stamp;
    };
    const content = isStamped() ? readFileSync(file) : undefined;
    return isStamped() ? content : undefined;
  } catch {
    return undefined;
  }
}
