import { readdirSync, type Stats } from "node:fs";
import { sep } from "node:path";
import type { Untracked } from "../../contract/rewind.ts";
import { slices } from "../../slices.ts";
import { isTemporary } from "../../tools/replace-file.ts";
import { onDisk } from "./byte-path.ts";
import { isDenied, isMissing, MAX_FILE_BYTES, type Seen, statsOf } from "./disk.ts";
import type { FileIndex } from "./file-index.ts";
import { isIgnored, RULE_NAMES, type Rules, rulesAbove, rulesIn } from "./ignore-rules.ts";
import { ABSENT, contentOf, folderVersion, isFolder, stampOf, unknown, type Version, whyUnknown } from "./version.ts";
import type { Watch } from "./watch.ts";

/** Looking at this many takes about a second, which a command may have to wait. */
export const MAX_FILES = 100_000;

export class TooManyFiles extends Error {}

/** A path that is not as the index has it. */
export interface Finding {
  path: string;
  was: Seen | undefined;
  /** Absent if only reading the file can tell. */
  now?: Seen;
  stats?: Stats;
  /** Its folder was not captured before, so the index says nothing about what was here. */
  blind: boolean;
}

export interface Terrain {
  root: string;
  index: FileIndex;
  watch: Watch;
  /** Whether agents are kept from reading a path. Such a file is never copied. */
  isHidden(path: string): boolean;
  /** Whether only the host writes a path, so that a change to it is nobody's work. */
  isMirror(path: string): boolean;
  /** What is tracked stays so, even if a command has just added it to a .gitignore. */
  keepTracking: boolean;
  signal: AbortSignal;
}

const GONE: Seen = { version: ABSENT, stamp: "" };

/** Compares the disk with the index, reading no file. Without `dirty` it looks at the whole tree. */
export async function survey(terrain: Terrain, dirty: Map<string, Set<string>> | undefined) {
  const { root, index, watch } = terrain;
  const findings: Finding[] = [];
  const walked = new Set<string>();
  const pause = slices(terrain.signal);
  let files = 0;
  let unchangedBytes = 0;

  function found(path: string, was: Seen | undefined, now: Seen, blind: boolean, stats?: Stats) {
    if (now.version === (was ?? GONE).version && now.stamp === (was ?? GONE).stamp) return;
    findings.push({ path, was, now, blind, stats });
  }

  /** What a folder held is gone with it. */
  async function lose(folder: string, blind: boolean) {
    watch.remove(folder);
    for (const [name, was] of index.list(folder)) {
      if (!contentOf(was.version)) await lose(folder + sep + name, blind || !isFolder(was.version));
      found(folder + sep + name, was, GONE, blind);
    }
    await pause();
  }

  /** False if it cannot be listed. */
  async function walk(folder: string, stats: Stats, above: Rules, blind: boolean): Promise<boolean> {
    const watched = watch.add(folder, stats.dev);
    const names = list(folder);
    if (!names) return false;
    walked.add(folder);
    watched.rules = rulesIn(folder, above, (name) => names.has(name));
    const known = index.list(folder);
    for (const name of names.union(known)) {
      // Where letter case is ignored, a name that is no longer listed may still lead to a file.
      await visit(folder, name, known.get(name), watched.rules, blind, names.has(name));
    }
    return true;
  }

  function reasonToSkip(path: string, name: string, stats: Stats, was: Version, rules: Rules): Untracked | undefined {
    if (name.toLowerCase() === ".git") return "git";
    if (terrain.isHidden(path)) return "hidden";
    const isTracked = was !== ABSENT && !whyUnknown(was) && isFolder(was) === stats.isDirectory();
    if (!(isTracked && terrain.keepTracking) && isIgnored(rules, path, stats.isDirectory())) return "ignored";
    if (stats.isFile()) return stats.size > MAX_FILE_BYTES ? "large" : undefined;
    return stats.isDirectory() || stats.isSymbolicLink() ? undefined : "special";
  }

  async function visit(
    folder: string,
    name: string,
    was: Seen | undefined,
    rules: Rules,
    blind: boolean,
    listed = true,
  ) {
    const path = folder + sep + name;
    if (isTemporary(name) || terrain.isMirror(path)) return;
    await pause();
    const before = was?.version ?? ABSENT;
    const stats = listed ? statsIfAllowed(path) : undefined;
    const why = stats === "denied" ? "unreadable" : stats && reasonToSkip(path, name, stats, before, rules);
    const staysFolder = stats === "denied" || stats?.isDirectory();
    // Rows may be left from before a folder was ignored. They go with it, and say nothing of what it held.
    if (before !== ABSENT && !contentOf(before) && !staysFolder) await lose(path, blind || !isFolder(before));
    if (!stats) return found(path, was, GONE, blind);
    if (stats === "denied") return found(path, was, { version: unknown("unreadable"), stamp: "" }, blind);
    if (why !== "ignored" && ++files > MAX_FILES + walked.size) throw new TooManyFiles();

    if (stats.isDirectory()) {
      const entered = !why && (await walk(path, stats, rules, blind || whyUnknown(before) !== undefined));
      if (!entered && isFolder(before)) watch.distrust();
      const version = entered ? folderVersion(stats.mode) : unknown(why ?? "unreadable");
      return found(path, was, { version, stamp: String(stats.ino) }, blind, stats);
    }
    const stamp = stampOf(stats);
    if (why) return found(path, was, { version: unknown(why), stamp }, blind, stats);
    const wasSkipped = whyUnknown(before) === "ignored" || whyUnknown(before) === "hidden";
    if (stamp !== was?.stamp || wasSkipped) findings.push({ path, was, stats, blind });
    else if (!whyUnknown(before)) unchangedBytes += stats.size;
  }

  async function walkRoot() {
    const stats = statsOf(onDisk(root));
    if (stats?.isDirectory() && (await walk(root, stats, rulesAbove(root), false))) return;
    watch.distrust();
    if (stats?.isDirectory()) throw new Error("The folder cannot be read.");
    await lose(root, false);
    if (findings.length > 0) found(root, { version: folderVersion(0o755), stamp: "" }, GONE, false);
  }

  // Parents come first, so a folder that has been replaced is no longer watched when its turn comes.
  for (const [folder, names] of [...(dirty ?? [])].sort(([a], [b]) => a.length - b.length)) {
    const rules = watch.rulesOf(folder);
    if (!rules || walked.has(folder)) continue;
    for (const name of names) await visit(folder, name, index.get(folder, name), rules, false);
  }
  if (!dirty) await walkRoot();
  return { findings, unchangedBytes };
}

export function changesRules(dirty: Map<string, Set<string>>): boolean {
  return dirty.values().some((names) => RULE_NAMES.some((name) => names.has(name)));
}

function list(folder: string): Set<string> | undefined {
  try {
    return new Set(readdirSync(onDisk(folder), "latin1"));
  } catch (error) {
    if (isMissing(error)) return new Set();
    if (isDenied(error)) return undefined;
    throw error;
  }
}

function statsIfAllowed(path: string): Stats | "denied" | undefined {
  try {
    return statsOf(onDisk(path));
  } catch (error) {
    if (isDenied(error)) return "denied";
    throw error;
  }
}
