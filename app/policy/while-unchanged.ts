import { lstatSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../system-errors.ts";
import { realOrSame } from "./paths.ts";

/** A disk's clock ticks coarsely, so what changed this recently may change again and show the same time. */
const SETTLED_MS = 50;

/** How a computation looks at the disk, so that it is known what the result depends on. */
export interface Look {
  /** What is at a path, if anything. A file's content counts, but not a folder's. */
  at(path: string): Stats | undefined;
  /** Call it before listing a folder. */
  into(folder: string): void;
  real(path: string): string;
}

export const isSettled = ({ ctimeMs }: Stats) => Date.now() - ctimeMs > SETTLED_MS;

const IF_THERE = { throwIfNoEntry: false };
const entryAt = (path: string) => attempt(() => lstatSync(path, IF_THERE));
const folderAt = (path: string) => attempt(() => statSync(path, IF_THERE));
const stampOf = (stats: Stats | undefined) => stats && `${stats.ino}:${stats.ctimeMs}`;
const identityOf = (stats: Stats | undefined) =>
  stats?.isDirectory() ? `${stats.ino}:${stats.birthtimeMs}` : stampOf(stats);

/**
 * Keeps a result for as long as its key and what it looked at stay the same. A fence names some hundred paths, most of
 * them absent, and a handful of folders vouch for all of those: so every call can afford a fence that is up to date.
 */
export function whileUnchanged<Result>() {
  let kept: { key: string; result: Result; checks: (() => boolean)[] } | undefined;

  return (key: string, compute: (look: Look) => Result): Result => {
    if (kept?.key === key && kept.checks.every((holds) => holds())) return kept.result;
    const checks = new Map<string, () => boolean>();

    function into(folder: string): void {
      if (checks.has(`into ${folder}`)) return;
      const stats = folderAt(folder);
      const stamp = stampOf(stats);
      if (stats)
        checks.set(`into ${folder}`, isSettled(stats) ? () => stampOf(folderAt(folder)) === stamp : () => false);
      else at(folder);
    }

    function at(path: string): Stats | undefined {
      const stats = entryAt(path);
      const identity = identityOf(stats);
      const isSure = stats && (stats.isDirectory() || isSettled(stats));
      if (stats) checks.set(`at ${path}`, isSure ? () => identityOf(entryAt(path)) === identity : () => false);
      else if (dirname(path) !== path) into(dirname(path));
      // A link that leads nowhere yet may do so at any time.
      if (stats?.isSymbolicLink()) real(path);
      return stats;
    }

    function real(path: string): string {
      const found = realOrSame(path);
      if (found === path) {
        if (!entryAt(path)?.isSymbolicLink()) at(path);
        else checks.set(`real ${path}`, () => false);
      } else {
        checks.set(`real ${path}`, () => realOrSame(path) === found);
        at(found);
      }
      return found;
    }

    const result = compute({ at, into, real });
    kept = { key, result, checks: [...checks.values()] };
    return result;
  };
}
