import { DAY_MS } from "../../contract/durations.ts";
import type { Core } from "../../engine/core.ts";
import { slices } from "../../slices.ts";
import { isWithin, onDisk } from "./byte-path.ts";
import type { Change, Changes, Suspect } from "./changes.ts";
import type { Contents } from "./contents.ts";
import { reach, readVersion, type Seen, statsOf } from "./disk.ts";
import type { FileIndex } from "./file-index.ts";
import { changesRules, type Finding, survey } from "./survey.ts";
import { ABSENT, contentOf, inodeIn, sizeIn, stampOf, TICK_MS, unknown, whyUnknown } from "./version.ts";
import type { Watch } from "./watch.ts";

/** This many files, or bytes, share one flush and one commit: about a frame's worth of work. A change is more rows. */
const BATCH_FILES = { atRest: 1000, changed: 400 };
const BATCH_BYTES = 8 * 1024 ** 2;
/** Reading a few files once more is cheaper than a commit that only renews their stamps. */
const MIN_RENEWED_STAMPS = 200;
/** What is there already leaves the rest of a folder's room for what commands make. */
const ROOM_SHARE_AT_REST = 0.8;

export interface Command extends Suspect {
  roots: string[];
  /** By the system's clock, which is the one that stamps files. */
  startedAt: number;
  endedAt?: number;
  /** Its start or its end was not captured, so what changed before or after it may be mixed in. */
  uncertain: boolean;
  /** Sentences on what was not captured, and whether that is a failure. */
  gaps: Map<string, boolean>;
}

/** A folder that commands are being watched in. */
export interface Root {
  path: string;
  watch: Watch;
  inode?: number;
  /** Of the files whose content the index holds. */
  bytes: number;
}

export interface Ledger {
  core: Core;
  index: FileIndex;
  contents: Contents;
  changes: Changes;
  /** Paths that Parlor itself is writing, and accounts for. */
  claims: Set<Set<string>>;
  isHidden(path: string): boolean;
  isMirror(path: string): boolean;
  /** The most that one folder's index may hold. */
  roomBytes(heldBytes: number): number;
  closing: AbortSignal;
}

/**
 * Brings the index of a folder up to date, and journals each difference against the commands that are running.
 * With none, it is the user's doing, and only the index learns of it. Returns whether anything differed.
 */
export async function capture(ledger: Ledger, root: Root, commands: Command[]): Promise<boolean> {
  const findings = await look(ledger, root, commands.length > 0);
  if (!findings || (findings.length === 0 && (root.bytes === 0 || isUseNoted(ledger, root)))) return false;
  return takeIn(ledger, root, commands, findings);
}

const isUseNoted = ({ core, index }: Ledger, { path }: Root) =>
  core.clock.now() - (index.usedAt(path) ?? -Infinity) < DAY_MS;

async function takeIn(ledger: Ledger, root: Root, commands: Command[], findings: Finding[]): Promise<boolean> {
  const { core, index, contents, changes } = ledger;
  const roomBytes = ledger.roomBytes(root.bytes) * (commands.length > 0 ? 1 : ROOM_SHARE_AT_REST);
  const tooMany = outOfRoom(findings, roomBytes - root.bytes);
  const vacated = new Set(findings.flatMap(({ was }) => (was && contentOf(was.version) ? inodeIn(was.stamp) : [])));
  const pause = slices(ledger.closing);
  const batchFiles = commands.length > 0 ? BATCH_FILES.changed : BATCH_FILES.atRest;
  using within = reach();
  using batch = contents.batch();
  let next = 0;

  async function readSome(): Promise<[Finding, Seen][]> {
    const read: [Finding, Seen][] = [];
    while (next < findings.length && read.length < batchFiles && batch.pendingBytes() < BATCH_BYTES) {
      const finding = findings[next++] as Finding;
      const { path, now, stats } = finding;
      const seen = now ?? (tooMany.has(finding) ? undefined : await readVersion(within, path, batch.add, stats));
      const version = seen?.version ?? unknown("room");
      read.push([
        finding,
        { version, stamp: !now && stats && whyUnknown(version) ? stampOf(stats) : (seen?.stamp ?? "") },
      ]);
      if (contentOf(version)) root.bytes += stats?.size ?? 0;
      await pause();
    }
    return read;
  }

  async function store(read: [Finding, Seen][]): Promise<void> {
    const storeContents = await batch.seal();
    await core.store.commit(() => {
      storeContents();
      index.noteUse(root.path, core.clock.now(), root.bytes);
      for (const [finding, now] of read) {
        index.set(finding.path, now);
        const change = commands.length > 0 && changeFrom(ledger, finding, now, commands, vacated);
        if (change) changes.insert(change, core.clock.now());
      }
    });
  }

  let differed = false;
  let storing: Promise<void> | undefined;
  do {
    // The next files are read while the last are being flushed.
    const reading = readSome();
    await Promise.allSettled([reading, storing]);
    await storing;
    const read = await reading;
    const differs = read.some(([{ was }, now]) => was?.version !== now.version || whyUnknown(now.version));
    differed ||= differs;
    const isWorthStoring =
      differs || next < findings.length || read.length >= MIN_RENEWED_STAMPS || !isUseNoted(ledger, root);
    storing = isWorthStoring ? store(read) : undefined;
  } while (next < findings.length);
  await storing;
  return differed;
}

/** Undefined if the watch vouches that nothing has happened. Leaves `root.bytes` without the findings. */
async function look(ledger: Ledger, root: Root, keepTracking: boolean): Promise<Finding[] | undefined> {
  const { index, isHidden, isMirror, closing: signal } = ledger;
  const { path, watch } = root;
  const terrain = { root: path, index, watch, isHidden, isMirror, keepTracking, signal };
  const inode = statsOf(onDisk(path))?.ino;
  // A folder above the root may have been moved, which raises no event in it.
  if (inode !== root.inode) watch.distrust();
  root.inode = inode;

  const dirty = watch.take();
  if (dirty?.size === 0) return undefined;
  if (dirty && !changesRules(dirty)) {
    const { findings } = await survey(terrain, dirty);
    // A file with several names raises an event under only one of them.
    if (!findings.some(({ stats }) => stats?.isFile() && stats.nlink > 1)) {
      for (const { was } of findings) if (was && contentOf(was.version)) root.bytes -= sizeIn(was.stamp);
      return findings;
    }
  }
  if (dirty) {
    watch.distrust();
    watch.take();
  }
  const { findings, unchangedBytes } = await survey(terrain, undefined);
  root.bytes = unchangedBytes;
  return findings;
}

/** The files that do not fit, when the smallest go first: a folder of photographs must not fill the disk. */
function outOfRoom(findings: Finding[], roomBytes: number): Set<Finding> {
  const sizeOf = ({ stats }: Finding) => stats?.size ?? 0;
  const unread = findings.filter(({ now }) => !now);
  let excess = unread.reduce((bytes, finding) => bytes + sizeOf(finding), -roomBytes);
  const left = new Set<Finding>();
  for (const finding of excess > 0 ? unread.sort((a, b) => sizeOf(b) - sizeOf(a)) : []) {
    if (excess <= 0) break;
    excess -= sizeOf(finding);
    left.add(finding);
  }
  return left;
}

function changeFrom(
  { claims }: Ledger,
  { path, was, stats, blind }: Finding,
  { version: after }: Seen,
  commands: Command[],
  vacated: Set<number>,
): Omit<Change, "id"> | undefined {
  const before = was?.version ?? ABSENT;
  const untouched = whyUnknown(before) ? stats && was?.stamp === stampOf(stats) : before === after;
  const running = commands.filter(({ roots }) => roots.some((root) => isWithin(root, path)));
  if (blind || untouched || running.length === 0 || claims.values().some((paths) => paths.has(path))) return undefined;

  const startedAt = Math.min(...running.map(({ startedAt }) => startedAt));
  const endedAt = Math.max(...running.map(({ endedAt = Infinity }) => endedAt));
  const isLate = stats !== undefined && !stats.isDirectory() && stats.ctimeMs > endedAt + TICK_MS;
  // An old file under a new name, whose old name the journal does not know: removing it would remove the only copy.
  const isOld = stats?.isFile() && stats.birthtimeMs > 0 && stats.birthtimeMs < startedAt - TICK_MS;
  const isMovedIn = stats && isOld && stats.ino !== inodeIn(was?.stamp ?? "") && !vacated.has(stats.ino);
  const doubt = isLate || running.some(({ uncertain }) => uncertain) ? "timing" : isMovedIn ? "moved-in" : null;
  const suspects = running.map(({ call, agent, background }) => ({ call, agent, background }));
  return { path, before, after, suspects, doubt, reverts: 0 };
}
