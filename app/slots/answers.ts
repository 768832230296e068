import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import type { Member } from "../contract/slots.ts";
import type { ToolResult } from "../engine/tool.ts";
import type { Blobs } from "../store/blobs.ts";
import { counted, headOf, type TextLimit, withNotes } from "../tools/text-size.ts";
import { characterEdge, countLineFeeds, openContent } from "./bytes.ts";
import { glance, lineAt, offsetOfLine } from "./lines.ts";
import { memberAt, type Piece, placeOf, type Slot, TRANSCRIPT } from "./slot.ts";
import type { Slots } from "./slots.ts";
import { callOf, describeLack, describeSize, describeSlot, page } from "./wording.ts";

/** Enough to see a text's shape by, in a few hundred tokens. */
const PEEK = { firstLines: 10, lastLines: 5, lines: 20, maxBytes: 200 };
/** A page of a list. A model that wants more asks for the next. */
const PAGE_ROWS = 50;
const MAX_FILES_NAMED = 5;

/** One call of a tool that looks at a slot. */
export interface Look {
  slots: Slots;
  blobs: Blobs;
  slot: Slot;
  /** What the model can read of this result uncut. */
  room: TextLimit;
  signal: AbortSignal;
}

interface Paged {
  skip?: number;
}

interface Place {
  file?: string;
  line?: number;
}

export function digest(slots: Slots, agent: string, input: Paged, room: TextLimit): ToolResult {
  const rows = [
    `${TRANSCRIPT}: this whole conversation, each line with its address for recall`,
    ...slots.list(agent).map((slot) => `${slot.name}: ${describeSize(slot)} (${slot.source})`),
  ];
  const listing = { heading: `${counted(rows.length, "slot")}:`, rows: pageOf(rows, input), total: rows.length };
  return { text: page({ ...listing, tool: "env_digest", input }, room) };
}

export function stat({ slot, room }: Look, input: Paged): ToolResult {
  const files = slot.members.filter(({ file }) => file !== null);
  const rows = pageOf(files, input).map(
    ({ file, start, end, lines, firstLine }) =>
      `${file}: ${formatBytes(end - start)}, ${counted(lines, "line")}${firstLine > 1 ? ` from line ${firstLine}` : ""}`,
  );
  const heading = withLack(describeSlot(slot), slot);
  return { text: page({ heading, rows, total: files.length, tool: "env_stat", input }, room) };
}

export async function peek({ slot, blobs }: Look, { file, line }: Place): Promise<ToolResult> {
  const member = memberFor(slot, { file, line });
  if (member.lines === 0) return { text: `[${member.file ?? slot.name} is empty.]` };
  await using content = await openContent(blobs, slot);
  const lines = (from: number, count: number) =>
    glance(content, slot, member, { from, count, maxBytes: PEEK.maxBytes });
  const shown =
    line === undefined && member.lines > PEEK.lines
      ? [
          ...(await lines(member.firstLine, PEEK.firstLines)),
          "…",
          ...(await lines(member.firstLine + member.lines - PEEK.lastLines, PEEK.lastLines)),
        ]
      : await lines(line ?? member.firstLine, PEEK.lines);
  return { text: [`${member.file ?? slot.name}, ${counted(member.lines, "line")}:`, ...shown].join("\n") };
}

export async function grep(
  { slots, slot, room, signal }: Look,
  input: Paged & { pattern: string; limit?: number },
): Promise<ToolResult> {
  const { pattern, skip, limit = PAGE_ROWS } = input;
  const { matches, total, exact } = await slots.grep(slot, {
    pattern,
    skip,
    signal,
    limit: Math.min(limit, room.lines),
  });
  const rows = matches.map((match) => {
    const place = slot.members.length > 1 ? placeOf(match) : match.firstLine;
    return `${place}${match.isCut ? ` (offset ${match.start})` : ""}: ${match.text}`;
  });
  const found = `${counted(total, "matching line")} in "${slot.name}"`;
  const heading = exact ? `${found}.` : `At least ${found}: the search ran out of time. Try a simpler pattern.`;
  return {
    text: page({ heading: withLack(heading, slot), rows, total, tool: "env_grep", input }, room),
    detail: { type: "matches", count: total },
  };
}

export async function chunk(
  { slots, slot, room, signal }: Look,
  input: Paged & { maxChars: number; overlap?: number },
): Promise<ToolResult> {
  const { maxChars, overlap, skip = 0 } = input;
  const pieces: Piece[] = [];
  let total = 0;
  for await (const piece of slots.chunks(slot, { maxBytes: maxChars, overlapBytes: overlap, signal }))
    if (++total > skip && pieces.length < PAGE_ROWS) pieces.push(piece);
  const rows = pieces.map(
    (piece, index) => `${skip + index + 1}. offset ${piece.start}, end ${piece.end}: ${placeOf(piece)}`,
  );
  const [first] = pieces;
  const example = first && callOf("env_read", { slot: slot.name, maxChars, offset: first.start, end: first.end });
  const heading = `${counted(total, "piece")}.${example ? ` Read one like this: ${example}` : ""}`;
  return { text: page({ heading, rows, total, tool: "env_chunk", input }, room) };
}

export async function read(
  { slot, blobs, room }: Look,
  { maxChars, offset, end, ...place }: Place & { maxChars: number; offset?: number; end?: number },
): Promise<ToolResult> {
  // A model that fills in every field says "from the start" with a 0, also beside a line.
  const byOffset = offset || undefined;
  if (byOffset !== undefined && byOffset >= slot.bytes)
    throw new ParlorError("invalid", `"${slot.name}" ends at offset ${slot.bytes}. Use a smaller offset.`);
  const member = byOffset === undefined ? memberFor(slot, place) : memberAt(slot, byOffset);
  if (member.lines === 0) return { text: `[${member.file ?? slot.name} is empty.]` };
  await using content = await openContent(blobs, slot);
  const from = byOffset ?? (await offsetOfLine(content, slot, member, place.line ?? member.firstLine));
  const stop = Math.min(end || slot.bytes, slot.bytes);
  if (stop <= from) throw new ParlorError("invalid", `end must be greater than the offset, ${from}. Or leave it out.`);

  // The bytes beyond the room show whether a cut falls inside a character.
  const bytes = await content.read(from, Math.min(member.end, Math.min(stop, from + room.bytes) + 8));
  const skipped = characterEdge(bytes, 0, 1);
  const ahead = bytes.toString("utf8", skipped, characterEdge(bytes, Math.min(stop - from, bytes.length), 1));
  const fitting =
    ahead.length > maxChars ? (ahead.slice(0, maxChars).match(/^.*\n/s)?.[0] ?? firstChars(ahead, maxChars)) : ahead;
  const text = headOf(fitting, room);
  const shown = Buffer.from(text);
  const next = from + skipped + shown.length;
  const firstLine = await lineAt(content, slot, member, from);
  const lastLine = firstLine + countLineFeeds(shown.subarray(0, -1));
  const where = placeOf({ slot: slot.name, file: member.file, start: from, end: next, firstLine, lastLine });
  const onward = callOf("env_read", { slot: slot.name, maxChars, offset: next, end: end || undefined });
  const rest =
    next >= slot.bytes
      ? "The slot ends here."
      : next >= stop
        ? ""
        : `${next < member.end ? "More" : "The next file"}: ${onward}`;
  return {
    text: withNotes(text, [`${where}. ${rest}`.trim()]),
    detail: { type: "stretch", slot: slot.name, start: from, end: next },
  };
}

/** So that "no match" is not taken to be true of what the slot never got. */
const withLack = (heading: string, slot: Slot) => `${heading} ${describeLack(slot)}`.trimEnd();

/** Never half a surrogate pair, and never nothing. */
function firstChars(text: string, chars: number): string {
  const splitsPair = /[\udc00-\udfff]/.test(text.charAt(chars));
  return text.slice(0, splitsPair ? chars - 1 || 2 : chars);
}

function pageOf<Row>(rows: Row[], { skip = 0 }: Paged): Row[] {
  return rows.slice(skip, skip + PAGE_ROWS);
}

/** A file may be named by the end of its path, where only one ends so. */
function memberFor({ name, members }: Slot, { file, line }: Place): Member {
  const exact = members.filter((member) => member.file === file);
  const named =
    !file || members.length === 1
      ? members
      : exact.length > 0
        ? exact
        : members.filter((member) => member.file?.endsWith(`/${file}`));
  const [member] = named;
  if (!member || (named.length > 1 && (file || (line ?? 1) > 1))) {
    const examples = (member ? named : members).slice(0, MAX_FILES_NAMED).map((one) => one.file);
    const problem = member ? `Say which of the files in "${name}" you mean` : `"${name}" has no file ${file}`;
    throw new ParlorError(
      "invalid",
      `${problem}. Set file to one that env_stat lists, such as: ${examples.join(", ")}.`,
    );
  }
  const last = member.firstLine + member.lines - 1;
  if (line !== undefined && member.lines > 0 && (line < member.firstLine || line > last))
    throw new ParlorError(
      "invalid",
      `${member.file ?? name} has lines ${member.firstLine} to ${last}. Set line to one of those.`,
    );
  return member;
}
