import {
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFile,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { slices } from "../slices.ts";
import { onceReleased } from "../store/once-released.ts";
import { attempt, codeOf } from "../system-errors.ts";
import { onDisk } from "./journal/byte-path.ts";
import { type Contents, SMALL_BYTES } from "./journal/contents.ts";
import { isDenied, isMissing, statsOf } from "./journal/disk.ts";
import { ABSENT, contentOf, isFolder, isLink, modeOf, stampOf, type Version } from "./journal/version.ts";
import { lateFreeing } from "./late-freeing.ts";
import { type Present, present } from "./present.ts";

/** Enough for the disk to flush them together, and far from the limit on open files. */
const FLUSHES_AT_ONCE = 64;
const flushFile = promisify(fsync);
/** One name for every file, so that what a crash leaves behind is found again. The journal never records it. */
const temporaryFor = (path: string) => join(dirname(path), ".parlor-000000000000.tmp");

/** Turns what is at a path from one version into another. */
export interface Step {
  path: string;
  before: Version;
  after: Version;
}

/**
 * Takes each step whose path still is as the step expects, and returns why each of the others was left.
 * Running it again after a crash finishes the job. All is on disk when it resolves.
 */
export async function restore(contents: Contents, steps: Step[], resumed: boolean): Promise<Map<string, string>> {
  const left = new Map<string, string>();
  const sorted = steps.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const pause = slices();
  using disk = present();
  using replaced = lateFreeing();

  async function each(some: Step[], take: (step: Step) => unknown) {
    for (const step of some) {
      try {
        if (!left.has(step.path)) await take(step);
      } catch (error) {
        left.set(step.path, explain(error));
      }
      await pause();
    }
    // The next pass may find another folder under the same name.
    disk[Symbol.dispose]();
  }

  /** Undefined if there is nothing left to do. Throws if somebody else has been at it. */
  async function check({ path, before, after }: Step): Promise<{ stats: Stats | undefined } | undefined> {
    const stats = statsAt(disk, path);
    const { version: now } = stats ? await disk.read(path, undefined, stats) : { version: ABSENT as Version };
    if (now === after || (isFolder(now) && isFolder(after))) return undefined;
    const isCleared = now === ABSENT && isFolder(before) !== isFolder(after);
    // A power cut can leave a file that was renamed into place, but not yet flushed, empty.
    const isTorn = resumed && stats?.isFile() && stats.size === 0 && contentOf(after) !== undefined;
    if (now === before || (isFolder(now) && isFolder(before)) || isCleared || isTorn) return { stats };
    throw changedMeanwhile();
  }

  async function clear(step: Step) {
    const found = await check(step);
    if (!found?.stats) return;
    if (found.stats.isDirectory()) return rmdirSync(disk.to(step.path));
    replaced.hold(disk.to(step.path));
    insistOn(found.stats, disk, step.path);
    unlinkSync(disk.to(step.path));
  }

  async function put(step: Step) {
    const { path, after } = step;
    const content = isFolder(after) ? undefined : await contents.read(contentOf(after) ?? "");
    const found = await check(step);
    if (!found) return;
    if (!content) return mkdirSync(disk.to(path), 0o700);
    const temporary = disk.to(temporaryFor(path));
    try {
      if (isLink(after)) symlinkSync(content, temporary);
      else await write(temporary, content, modeOf(after), found.stats);
      if (found.stats) replaced.hold(disk.to(path));
      await onceReleased(() => {
        insistOn(found.stats, disk, path);
        renameSync(temporary, disk.to(path));
      });
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    }
  }

  const leftovers = resumed ? new Set(sorted.map(({ path }) => temporaryFor(path))) : [];
  for (const path of leftovers) attempt(() => unlinkSync(disk.to(path)));
  const folders = sorted.filter(({ before, after }) => isFolder(before) || isFolder(after));
  // Folders stay open to us until the end. Removals come first, which frees names that differ only in case.
  await each(folders, ({ path, before }) => isFolder(before) && setFolderMode(disk, path, modeOf(before) | 0o700));
  const inTheWay = sorted.filter(({ before, after }) => after === ABSENT || isFolder(before) !== isFolder(after));
  await each(inTheWay.reverse(), clear);
  await each(
    sorted.filter(({ after }) => after !== ABSENT),
    put,
  );
  for (const { path, before, after } of folders.reverse()) {
    const last = isFolder(after) ? after : before;
    attempt(() => setFolderMode(disk, path, modeOf(last)));
  }
  await flush(sorted.filter(({ path }) => !left.has(path)));
  return left;
}

function statsAt(disk: Present, path: string): Stats | undefined {
  try {
    return statsOf(disk.to(path));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Nothing is awaited between this look and the change that follows, which leaves another program microseconds. */
function insistOn(expected: Stats | undefined, disk: Present, path: string): void {
  const now = statsAt(disk, path);
  if ((now && stampOf(now)) !== (expected && stampOf(expected))) throw changedMeanwhile();
}

const changedMeanwhile = () => new ParlorError("refused", "It has been changed since.");

function setFolderMode(disk: Present, path: string, mode: number): void {
  const stats = statsAt(disk, path);
  if (!stats?.isDirectory() || (stats.mode & 0o7777) === mode || process.platform === "win32") return;
  const fd = openSync(disk.to(path), constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  try {
    fchmodSync(fd, mode);
  } finally {
    closeSync(fd);
  }
}

async function write(name: string | Buffer, content: Buffer, mode: number, replaced: Stats | undefined) {
  const fd = openSync(name, "wx", 0o600);
  try {
    if (content.length <= SMALL_BYTES) writeFileSync(fd, content);
    else await promisify(writeFile)(fd, content);
    // Only root may give a file away, and only root's files would otherwise be out of their owner's reach.
    if (replaced && replaced.uid !== 0 && process.getuid?.() === 0) fchownSync(fd, replaced.uid, replaced.gid);
    fchmodSync(fd, mode);
  } finally {
    closeSync(fd);
  }
}

/** The changes are made, so a file that cannot be opened, or a disk that cannot flush a folder, is no failure. */
async function flush(steps: Step[]): Promise<void> {
  const files = steps.flatMap(({ path, after }) => (contentOf(after) && !isLink(after) ? path : []));
  const paths = [...files, ...new Set(steps.map(({ path }) => dirname(path)))].values();
  async function flushOne(path: string) {
    // Windows flushes only what is open for writing.
    const access = process.platform === "win32" ? constants.O_RDWR : constants.O_RDONLY;
    const fd = openSync(onDisk(path), access | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    await flushFile(fd).finally(() => closeSync(fd));
  }
  const flushers = Array.from({ length: FLUSHES_AT_ONCE }, async () => {
    for (const path of paths) await flushOne(path).catch(() => {});
  });
  await Promise.all(flushers);
}

function explain(error: unknown): string {
  if (error instanceof ParlorError) return error.message;
  if (isMissing(error)) return "Its folder is gone.";
  if (isDenied(error)) return "Parlor is not allowed to change it.";
  if (codeOf(error) === "ENOTEMPTY") return "The folder holds other files.";
  return codeOf(error) === "ENOSPC" ? "The disk is full." : messageOf(error);
}
