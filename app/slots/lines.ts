import type { Content, Member } from "../contract/slots.ts";
import { characterEdge, countLineFeeds, LINE_FEED, type SlotFile } from "./bytes.ts";
import { MARK_BYTES } from "./slot.ts";

/** Few trips to the disk, and little to count at once. */
const BLOCK_BYTES = 256 * 1024;

/** The offset after the `count`th line feed from `from`, or `end` if there are fewer. */
async function passLines(file: SlotFile, from: number, end: number, count: number): Promise<number> {
  const buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, end - from));
  let left = count;
  for (let start = from; left > 0 && start < end; start += BLOCK_BYTES) {
    const block = await file.read(start, Math.min(end, start + BLOCK_BYTES), buffer);
    for (let at = block.indexOf(LINE_FEED); at >= 0; at = block.indexOf(LINE_FEED, at + 1))
      if (--left === 0) return start + at + 1;
  }
  return count === 0 ? from : end;
}

/** Where one of a member's lines begins. */
export function offsetOfLine(file: SlotFile, { marks }: Content, member: Member, line: number): Promise<number> {
  const before = member.linesBefore + line - member.firstLine;
  const mark = marks.findLastIndex((lineFeeds) => lineFeeds < before);
  return mark * MARK_BYTES > member.start
    ? passLines(file, mark * MARK_BYTES, member.end, before - (marks[mark] as number))
    : passLines(file, member.start, member.end, line - member.firstLine);
}

/** The number of a member's line that holds an offset. */
export async function lineAt(file: SlotFile, { marks }: Content, member: Member, offset: number): Promise<number> {
  const mark = Math.min(marks.length - 1, Math.floor(offset / MARK_BYTES));
  let before = marks[mark] as number;
  for (let start = mark * MARK_BYTES; start < offset; start += BLOCK_BYTES)
    before += countLineFeeds(await file.read(start, Math.min(offset, start + BLOCK_BYTES)));
  return before - member.linesBefore + member.firstLine;
}

/** Up to `count` of a member's lines, numbered, each cut to `maxBytes`. */
export async function glance(
  file: SlotFile,
  content: Content,
  member: Member,
  { from, count, maxBytes }: { from: number; count: number; maxBytes: number },
): Promise<string[]> {
  const shown: string[] = [];
  for (let line = from; line < Math.min(from + count, member.firstLine + member.lines); line++) {
    const start = await offsetOfLine(file, content, member, line);
    const bytes = await file.read(start, Math.min(member.end, start + maxBytes + 1));
    const end = bytes.indexOf(LINE_FEED);
    const isCut = end < 0 && bytes.length > maxBytes;
    const text = bytes.toString("utf8", 0, isCut ? characterEdge(bytes, maxBytes, -1) : end < 0 ? undefined : end);
    shown.push(`${line}: ${text}${isCut ? "…" : ""}`);
  }
  return shown;
}
