import { existsSync, lstatSync } from "node:fs";
import { realOrSame } from "./paths.ts";

// Cheaper forms of `realOrSame`, for the fence that every call builds. Each is right only where it says.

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

/** What has been remembered in this turn. */
const memories = new Set<Map<string, unknown>>();

function forgetTurn(): void {
  for (const memory of memories) memory.clear();
  memories.clear();
}

/**
 * Remembers a look at the disk for one turn of the event loop, in which many agents work out the same authority.
 * Only for what rules are made of: the path that is used is always resolved afresh.
 */
export function forThisTurn<Found>() {
  const found = new Map<string, Found>();
  return (key: string, look: (key: string) => Found): Found => {
    if (memories.size === 0) setImmediate(forgetTurn);
    memories.add(found);
    if (!found.has(key)) found.set(key, look(key));
    return found.get(key) as Found;
  };
}

const reals = forThisTurn<string>();

export const realThisTurn = (path: string) => reals(path, realOrSame);

/** As `realThisTurn`, with a single look at the disk, for a name in a folder whose path is real. */
export function realChild(path: string): string {
  return reals(path, () => (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? realOrSame(path) : path));
}
