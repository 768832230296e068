import { setImmediate as breathe } from "node:timers/promises";
import type { StructuredPatchHunk } from "diff";
import type { ResultDetail } from "../contract/entries.ts";
import { decode, isBinary, withLineFeeds } from "./encoding.ts";
import { countLines, headOf, RESULT_LIMIT } from "./text-size.ts";

export type ChangeDetail = Extract<ResultDetail, { type: "change" }>;

/** Diffing holds the main thread. What is left after this long is reported as replaced whole. */
const DIFF_BUDGET_MS = 50;
/** Splitting text into lines cannot be interrupted, so a longer stretch is first halved at lines both sides share. */
const MAX_DIFFED_CHARS = 256 * 1024;
const ANCHOR_CHARS = 512;
const CONTEXT_LINES = 3;
const NO_LINE_FEED = "\\ No newline at end of file";

/** Whole lines of both versions, and the number of lines above them. */
interface Stretch {
  before: string;
  after: string;
  linesAboveBefore: number;
  linesAboveAfter: number;
}

/** The diff that the window shows, in bounded time and size however large the file. */
export async function describeChange(path: string, before: Buffer | undefined, after: Buffer): Promise<ChangeDetail> {
  const { structuredPatch } = await import("diff");
  const detail: ChangeDetail = { type: "change", path, created: !before, added: 0, removed: 0, patch: "" };
  const whole = { before: await textOf(before), after: await textOf(after), linesAboveBefore: 0, linesAboveAfter: 0 };
  let budgetMs = DIFF_BUDGET_MS;

  for (const stretch of differing(whole)) {
    await breathe();
    const startedAt = performance.now();
    const feasible = budgetMs > 0 && isShort(stretch) && stretch.before !== "" && stretch.after !== "";
    const options = { context: CONTEXT_LINES, timeout: budgetMs };
    const hunks = feasible ? structuredPatch("", "", stretch.before, stretch.after, "", "", options)?.hunks : undefined;
    budgetMs -= performance.now() - startedAt;
    if (hunks) for (const hunk of hunks) addHunk(detail, stretch, hunk);
    else addReplacement(detail, stretch);
  }
  const patch = headOf(detail.patch, RESULT_LIMIT);
  return patch === detail.patch ? detail : { ...detail, patch, cut: true };
}

async function textOf(bytes: Buffer | undefined): Promise<string> {
  await breathe();
  return bytes && !isBinary(bytes) ? withLineFeeds(decode(bytes)) : "";
}

function addHunk(detail: ChangeDetail, stretch: Stretch, hunk: StructuredPatchHunk) {
  detail.added += hunk.lines.filter((line) => line.startsWith("+")).length;
  detail.removed += hunk.lines.filter((line) => line.startsWith("-")).length;
  detail.patch += `${header(stretch, hunk)}${hunk.lines.join("\n")}\n`;
}

function addReplacement(detail: ChangeDetail, stretch: Stretch) {
  const oldLines = countLines(stretch.before);
  const newLines = countLines(stretch.after);
  detail.added += newLines;
  detail.removed += oldLines;
  if (detail.patch.length > RESULT_LIMIT.bytes) return;
  const signed = (sign: string, text: string) =>
    text
      .slice(0, RESULT_LIMIT.bytes)
      .replace(/[^\n]*\n|[^\n]+/g, (line) => sign + (line.endsWith("\n") ? line : `${line}\n${NO_LINE_FEED}\n`));
  detail.patch += header(stretch, { oldStart: 1, oldLines, newStart: 1, newLines });
  detail.patch += signed("-", stretch.before) + signed("+", stretch.after);
}

function header(stretch: Stretch, { oldStart, oldLines, newStart, newLines }: Omit<StructuredPatchHunk, "lines">) {
  // An empty range is named by the line before it.
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  const before = range(stretch.linesAboveBefore + oldStart, oldLines);
  return `@@ -${before} +${range(stretch.linesAboveAfter + newStart, newLines)} @@\n`;
}

function isShort({ before, after }: Stretch): boolean {
  return before.length + after.length <= MAX_DIFFED_CHARS;
}

/** The stretches that differ, in order, each as short as shared lines allow. */
function* differing(whole: Stretch): Generator<Stretch> {
  if (whole.before === whole.after) return;
  const stretch = trimmed(whole);
  const { before, after } = stretch;
  const cutBefore = isShort(stretch) ? 0 : before.indexOf("\n", before.length / 2) + 1;
  const anchor = before.slice(cutBefore - 1, cutBefore + ANCHOR_CHARS);
  const found = cutBefore > 0 && anchor.length > ANCHOR_CHARS ? after.indexOf(anchor) : -1;
  if (found < 0 || after.includes(anchor, found + 1)) return yield stretch;
  yield* differing({ ...stretch, before: before.slice(0, cutBefore), after: after.slice(0, found + 1) });
  yield* differing(from(stretch, cutBefore, found + 1));
}

function from({ before, after, linesAboveBefore, linesAboveAfter }: Stretch, startBefore: number, startAfter: number) {
  const [droppedBefore, droppedAfter] = [before.slice(0, startBefore), after.slice(0, startAfter)];
  const dropped = countLines(droppedBefore);
  return {
    before: before.slice(startBefore),
    after: after.slice(startAfter),
    linesAboveBefore: linesAboveBefore + dropped,
    linesAboveAfter: linesAboveAfter + (droppedAfter === droppedBefore ? dropped : countLines(droppedAfter)),
  };
}

/** Drops the lines that both versions start and end with, except for context. */
function trimmed(stretch: Stretch): Stretch {
  const { before, after } = stretch;
  const most = Math.min(before.length, after.length);
  let start = longestRun(most, (at, to) => before.slice(at, to) === after.slice(at, to));
  const ending = (text: string, at: number, to: number) => text.slice(text.length - to, text.length - at);
  let end = before.length - longestRun(most - start, (at, to) => ending(before, at, to) === ending(after, at, to));
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    start = before.slice(0, line === 0 ? start : Math.max(0, start - 1)).lastIndexOf("\n") + 1;
    end = before.indexOf("\n", end) + 1 || before.length;
  }
  const kept = { before: before.slice(0, end), after: after.slice(0, after.length - (before.length - end)) };
  return from({ ...stretch, ...kept }, start, start);
}

/** By halving, since comparing slices is far quicker than comparing characters. */
function longestRun(most: number, same: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let bound = most; length < bound; ) {
    const middle = Math.ceil((length + bound) / 2);
    if (same(length, middle)) length = middle;
    else bound = middle - 1;
  }
  return length;
}
