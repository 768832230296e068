import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { realOrSame } from "./paths.ts";

// Cheaper forms of `realOrSame`, for the fence that every call builds. Each is right only where it says.

/** As `realOrSame`, with a single look at the disk, for a name in a folder whose path is real. */
export function realChild(realFolder: string, name: string): string {
  const path = join(realFolder, name);
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? realOrSame(path) : path;
}

const homePlaces = new Map<string, string>();

/** Resolves once. Only for the places of a Parlor home that no agent can move, and that the host itself holds on to. */
export function realOnce(path: string): string {
  const real = homePlaces.get(path) ?? realOrSame(path);
  homePlaces.set(path, real);
  return real;
}

/** Quicker, for long lists of which little exists. */
export function realIfPresent(path: string): string {
  return existsSync(path) ? realOrSame(path) : path;
}

const realsThisTurn = new Map<string, string>();

/**
 * As `realOrSame`, remembered for one turn of the event loop, in which many agents work out the same authority.
 * Only for the paths that rules are made of: the path that is used is always resolved afresh.
 */
export function realThisTurn(path: string): string {
  if (realsThisTurn.size === 0) setImmediate(() => realsThisTurn.clear());
  const real = realsThisTurn.get(path) ?? realOrSame(path);
  realsThisTurn.set(path, real);
  return real;
}
