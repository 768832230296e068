import { isBinary } from "../tools/encoding.ts";

/** Comparing holds the main thread. A file that takes longer, or is larger, is simply a conflict. */
const DIFF_BUDGET_MS = 200;
const MAX_MERGED_BYTES = 2 * 1024 ** 2;

/** Replaces the common ancestor's lines from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  lines: string[];
}

/** One character for each byte, so that any encoding and any line ending come out as they went in. */
const linesOf = (content: Buffer) => content.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];

/**
 * Takes the change from `before` to `after` back out of `now`, and keeps whatever else has changed.
 * Undefined where both changed the same lines.
 */
export async function takeBack(before: Buffer, after: Buffer, now: Buffer): Promise<Buffer | undefined> {
  if (now.equals(after)) return before;
  if (
    [before, after, now].some(
      (content) => content.length > MAX_MERGED_BYTES || isBinary(content) || content.includes(0),
    )
  )
    return undefined;
  const base = linesOf(after);
  const [undoing, others] = [await editsTo(base, linesOf(before)), await editsTo(base, linesOf(now))];
  if (!undoing || !others) return undefined;

  let merged = "";
  let last: Edit | undefined;
  for (const edit of [...undoing, ...others].sort((a, b) => a.start - b.start || a.end - b.end)) {
    const isSamePlace = last?.start === edit.start && last.end === edit.end;
    if (isSamePlace && last?.lines.join("") === edit.lines.join("")) continue;
    if (isSamePlace || edit.start < (last?.end ?? 0)) return undefined;
    const next = [...base.slice(last?.end ?? 0, edit.start), ...edit.lines].join("");
    // A last line without its line feed must not swallow one that was added below it.
    if (next !== "" && merged !== "" && !merged.endsWith("\n")) return undefined;
    merged += next;
    last = edit;
  }
  return Buffer.from(merged + base.slice(last?.end ?? 0).join(""), "latin1");
}

async function editsTo(base: string[], other: string[]): Promise<Edit[] | undefined> {
  const { diffArrays } = await import("diff");
  const parts = diffArrays(base, other, { timeout: DIFF_BUDGET_MS });
  if (!parts) return undefined;
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    const lines = added ? value : [];
    if (last?.end === start) Object.assign(last, { end: at, lines: last.lines.concat(lines) });
    else edits.push({ start, end: at, lines });
  }
  return edits;
}
