import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { characterEdge, LINE_FEED, openContent, type SlotFile } from "../slots/bytes.ts";
import type { Match } from "../slots/grep.ts";
import { memberAt, type Piece } from "../slots/slot.ts";
import { counted } from "../tools/text-size.ts";
import type { Task } from "./program.ts";
import { readRanges, writeRanges } from "./ranges.ts";
import { bytesIn, labelOf, type Value, wholeOf, written } from "./value.ts";

/** Each page is another search, and is held in memory. */
const PAGE_MATCHES = 20_000;
/** A pattern that matches more has not narrowed anything. */
const MAX_MATCHES = 400_000;
/** The context of a match ends here, however long its lines are. */
const CONTEXT_LINE_BYTES = 400;
const MAX_RANGES_CHARS = 300;

/** The lines that match, each with its place. */
export async function grep(task: Task, value: Value): Promise<Value> {
  const { core, step, view } = task;
  const { context = 0 } = step;
  let found = 0;
  const slot = await written(task, step.name, async (writer) => {
    await using content = await openContent(core.blobs, value.slot);
    let shownTo = -1;
    for await (const { match } of matchesIn(task, value)) {
      found++;
      const label = labelOf(value, match);
      if (context === 0) {
        await writer.write(value.kind === "matches" ? `${match.text}\n` : `${label}: ${match.text}\n`);
        continue;
      }
      const member = memberAt(value.slot, match.start);
      const { start, end, cutBefore, cutAfter } = await linesAround(content, member, match, context);
      const goesOn = start <= shownTo && shownTo > member.start;
      const text = (await content.read(goesOn ? shownTo : start, end)).toString();
      const before = goesOn ? "" : `[around ${label}]\n${cutBefore ? "…" : ""}`;
      const after = text === "" || text.endsWith("\n") ? "" : `${cutAfter ? "…" : ""}\n`;
      await writer.write(before + text + after);
      shownTo = Math.max(shownTo, end);
    }
  });
  view.note = `${counted(found, "matching line")} in ${formatBytes(bytesIn(value.pieces))}`;
  const around = context > 0 ? `, with ${counted(context, "line")} around each` : "";
  const text = `"${step.name}" kept only the ${counted(found, "line")} of "${step.from[0]}" matching /${step.pattern}/${around}, long ones shortened. The rest was not read after that.`;
  return wholeOf(slot, "matches", [...value.gaps, { text }]);
}

/** Whole pieces, by their numbers, by what they hold, or both. */
export async function select(task: Task, value: Value): Promise<Value> {
  const { step, view } = task;
  const total = value.pieces.length;
  const ranges = readRanges(step.pieces ?? "1-") ?? [];
  if (step.pieces && ranges.every(([first]) => first > total)) {
    const remedy = "Choose among those, or put a chunk step before it.";
    throw new ParlorError("invalid", `"${step.from[0]}" has only ${counted(total, "piece")}. ${remedy}`);
  }
  const matching = new Set<Piece>();
  if (step.pattern)
    for await (const { holders } of matchesIn(task, value)) for (const one of holders) matching.add(one);

  const kept = [...value.pieces.entries()].filter(
    ([index, piece]) =>
      (!step.pattern || matching.has(piece)) && ranges.some(([first, last]) => index + 1 >= first && index < last),
  );
  const pieces = kept.map(([, piece]) => piece);
  view.note = `Kept ${pieces.length} of ${counted(total, "piece")}`;
  if (pieces.length === total) return value;
  const numbers = writeRanges(kept.map(([index]) => index + 1));
  const which = numbers && numbers.length <= MAX_RANGES_CHARS ? ` (${numbers})` : "";
  const text = `"${step.name}" kept only ${pieces.length} of the ${counted(total, "piece")} of "${step.from[0]}"${which}. The rest was not read after that.`;
  return { ...value, pieces, gaps: [...value.gaps, { text }] };
}

/** Every match within a value's pieces, with the pieces that hold it. It never passes over any in silence. */
async function* matchesIn({ slots, step, call }: Task, { slot, pieces }: Value) {
  const search = { pattern: step.pattern ?? "", limit: PAGE_MATCHES, signal: call.signal };
  let first = 0;
  for (let skip = 0, total = 1; skip < total; skip += PAGE_MATCHES) {
    const found = await slots.grep(slot, { ...search, skip });
    total = found.total;
    if (!found.exact || total > MAX_MATCHES) {
      const why = found.exact ? `matches ${total} lines, and the limit is ${MAX_MATCHES}` : "took too long";
      throw new ParlorError("refused", `The pattern ${why}. Use a narrower one, or map over all of the input.`);
    }
    for (const match of found.matches) {
      while ((pieces[first]?.end ?? Infinity) <= match.start) first++;
      let last = first;
      while (touches(pieces[last], match)) last++;
      if (last > first) yield { match, holders: pieces.slice(first, last) };
    }
  }
}

/** Only a line's first match is known, so all that follows of a line that was cut into pieces counts too. */
function touches(piece: Piece | undefined, match: Match): boolean {
  return (
    piece !== undefined &&
    (piece.start < match.end || (piece.file === match.file && piece.firstLine === match.firstLine))
  );
}

async function linesAround(content: SlotFile, member: Pick<Piece, "start" | "end">, match: Match, lines: number) {
  const from = Math.max(member.start, match.start - lines * CONTEXT_LINE_BYTES);
  const bytes = await content.read(from, Math.min(member.end, match.end + lines * CONTEXT_LINE_BYTES));
  let [start, end] = [match.start - from, match.end - from];
  for (let line = 0; line < lines; line++) {
    start = start > 1 ? bytes.lastIndexOf(LINE_FEED, start - 2) + 1 : 0;
    end = bytes.indexOf(LINE_FEED, end) + 1 || bytes.length;
  }
  const cutBefore = start === 0 && from > member.start;
  const cutAfter = from + end < member.end && bytes[end - 1] !== LINE_FEED;
  if (cutAfter) end = characterEdge(bytes, end - 1, -1);
  return { start: from + characterEdge(bytes, start, 1), end: from + end, cutBefore, cutAfter };
}
