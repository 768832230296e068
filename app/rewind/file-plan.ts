import { dirname } from "node:path";
import type { Doubt, FileChange, Untracked } from "../contract/rewind.ts";
import { slices } from "../slices.ts";
import type { Change } from "./journal/changes.ts";
import { type Batch, hashOf } from "./journal/contents.ts";
import type { Journal } from "./journal/journal.ts";
import {
  ABSENT,
  contentOf,
  fileVersion,
  isFile,
  isFolder,
  modeOf,
  type Version,
  whyUnknown,
} from "./journal/version.ts";
import { takeBack } from "./merge.ts";
import { type Present, present } from "./present.ts";
import type { Step } from "./restore.ts";

export type Conflict = "since" | "between" | "no-folder" | "lost";

/** What some calls did to one path. */
export interface Touched extends Step {
  /** Oldest first. */
  changes: Change[];
}

/** And what taking that back would come to now. */
export interface Planned extends Touched {
  status: FileChange["status"];
  why?: Doubt | Untracked | Conflict;
  now: Version;
  /** `before`, or the outcome of a merge. */
  target: Version;
}

/** By path, so that a folder comes before what it holds. Paths that ended as they began are left out. */
export function touchedBy(changes: Change[]): Touched[] {
  const all = [...Map.groupBy(changes, ({ path }) => path)].map(([path, own]) => {
    const [{ before }, { after }] = [own[0], own.at(-1)] as [Change, Change];
    return { path, changes: own, before, after };
  });
  return all
    .filter((one) => one.before !== one.after || whyUnknown(one.before) || !isUnbroken(one.changes))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

const isUnbroken = (changes: Change[]) =>
  changes.every(({ before }, index) => index === 0 || before === changes[index - 1]?.after);

function doubtAbout({ doubt, suspects }: Change, calls: ReadonlySet<string>): Doubt | undefined {
  if (suspects.some(({ call }) => !calls.has(call))) return "shared";
  return suspects.some(({ background }) => background) ? "background" : (doubt ?? undefined);
}

/** `batch` takes the contents that merges need, for whoever goes on to apply the plan. */
export async function planFiles(journal: Journal, calls: ReadonlySet<string>, batch: Batch): Promise<Planned[]> {
  await journal.catchUp();
  const plan = new Map<string, Planned>();
  const pause = slices();
  using disk = present();
  for (const touched of touchedBy(journal.changes.of(calls))) {
    const { version: now } = await disk.read(touched.path);
    const planned: Planned = { ...touched, now, target: touched.before, ...judge(journal, touched, now, calls) };
    if (planned.status === "conflict" && isFile(now))
      Object.assign(planned, await merge(journal, planned, disk, batch));
    if (now === ABSENT && isOffered(planned) && !(await hasFolder(planned.path, plan, disk))) {
      Object.assign(planned, { status: "conflict", why: "no-folder" });
    }
    plan.set(planned.path, planned);
    await pause();
  }
  return spareOnlyCopies([...plan.values()]);
}

export const isOffered = ({ status }: Planned) => ["clean", "doubtful", "mergeable"].includes(status);

function judge(
  { contents }: Journal,
  { changes, before, after }: Touched,
  now: Version,
  calls: ReadonlySet<string>,
): Pick<Planned, "status" | "why"> {
  const untracked = whyUnknown(before) ?? whyUnknown(after);
  if (now === before && !whyUnknown(before)) return { status: "restored" };
  if (untracked) return { status: "untracked", why: untracked };
  if (now !== after) return { status: "conflict", why: "since" };
  if (!isUnbroken(changes)) return { status: "conflict", why: "between" };
  const content = contentOf(before);
  if (content && !contents.has(content)) return { status: "conflict", why: "lost" };
  const doubt = changes.map((change) => doubtAbout(change, calls)).find(Boolean);
  return doubt ? { status: "doubtful", why: doubt } : { status: "clean" };
}

/** Takes each unbroken stretch of changes out of the file as it is, the newest first. */
async function merge({ contents }: Journal, { path, changes }: Planned, disk: Present, batch: Batch) {
  const stretches: { before: Version; after: Version }[] = [];
  for (const { before, after } of changes) {
    const last = stretches.at(-1);
    if (last?.after === before) last.after = after;
    else stretches.push({ before, after });
  }
  if (!stretches.every(({ before, after }) => isFile(before) && isFile(after))) return undefined;

  let original: Buffer | undefined;
  const { version: now } = await disk.read(path, async (content) => {
    original = content;
    return hashOf(content);
  });
  let merged = original;
  let mode = modeOf(now);
  for (const { before, after } of stretches.reverse()) {
    const read = (version: Version) => contents.read(contentOf(version) ?? "").catch(() => undefined);
    const [from, to] = [await read(before), await read(after)];
    merged = merged && from && to && (await takeBack(from, to, merged));
    if (mode === modeOf(after)) mode = modeOf(before);
  }
  if (!original || !merged || !isFile(now)) return undefined;
  await batch.add(original);
  const target = fileVersion(mode, await batch.add(merged));
  return { now, target, status: target === now ? "restored" : "mergeable" };
}

/** Whether the folder of a path is there, or can be brought back with it. */
async function hasFolder(path: string, plan: Map<string, Planned>, disk: Present): Promise<boolean> {
  const folder = plan.get(dirname(path));
  if (folder && isOffered(folder) && isFolder(folder.target)) return true;
  return isFolder(folder?.now ?? (await disk.read(dirname(path))).version);
}

/** A file that was renamed must not lose its new name unasked while it cannot have its old one back. */
function spareOnlyCopies(plan: Planned[]): Planned[] {
  const stranded = plan.filter(({ status, after }) => after === ABSENT && status !== "clean" && status !== "restored");
  const contents = new Set(stranded.flatMap(({ before }) => contentOf(before) ?? []));
  return plan.map((planned) =>
    planned.status === "clean" && contents.has(contentOf(planned.now) ?? "")
      ? { ...planned, status: "doubtful", why: "only-copy" }
      : planned,
  );
}

/** Folders that come and go with what they hold are not worth a line of their own. */
export function withoutImplied<Item extends Step>(all: Item[]): Item[] {
  const parents = new Set(all.map(({ path }) => dirname(path)));
  const comesOrGoes = ({ before, after }: Step) =>
    (isFolder(before) && after === ABSENT) || (before === ABSENT && isFolder(after));
  return all.filter((one) => !(comesOrGoes(one) && parents.has(one.path)));
}

/** The chosen paths, and the folders that have to come or go with them. */
export function choose(plan: Planned[], isChosen: (planned: Planned) => boolean): Planned[] {
  const listed = new Set(withoutImplied(plan));
  const needed = new Set<string>();
  const chosen = plan.toReversed().filter((planned) => {
    const isNeeded = needed.has(planned.path);
    const takes = isOffered(planned) && (listed.has(planned) ? isChosen(planned) : isNeeded);
    // What has been restored already leaves a folder behind that should go all the same.
    if (takes || isNeeded || (planned.status === "restored" && isChosen(planned))) needed.add(dirname(planned.path));
    return takes;
  });
  return chosen.reverse();
}
