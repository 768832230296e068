import { MAX_NAME_CHARS } from "../contract/limits.ts";
import type { Content, Member } from "../contract/slots.ts";

export type { Content };

/** The `load_tools` group of the tools that work on slots. */
export const SLOT_GROUP = "large-inputs";
/** The slot that every agent has: its own conversation. */
export const TRANSCRIPT = "transcript";
/** Finding a line by its number reads at most this much. */
export const MARK_BYTES = 1024 ** 2;

export interface Slot extends Content {
  name: string;
  source: string;
}

/** The address of a stretch of one member. Lines are the file's own, and both are included; `end` is not. */
export interface Piece {
  slot: string;
  file: string | null;
  start: number;
  end: number;
  firstLine: number;
  lastLine: number;
}

/** A name that a model can copy without a slip, from whatever it was asked to be. */
export function nameFrom(wanted: string): string {
  const name = [...wanted.replace(/[^\p{L}\p{N}\p{M}._-]+/gu, "-")].slice(0, MAX_NAME_CHARS).join("") || "input";
  return name === TRANSCRIPT ? `${name}-2` : name;
}

export function memberAt({ members }: Content, offset: number): Member {
  let [low, high] = [0, members.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((members[middle] as Member).end > offset) high = middle;
    else low = middle + 1;
  }
  return members[low] as Member;
}

/** A whole member as a piece. */
export function pieceOf(slot: Slot, { file, start, end, firstLine, lines }: Member): Piece {
  return { slot: slot.name, file, start, end, firstLine, lastLine: firstLine + Math.max(0, lines - 1) };
}

/** A piece as content of its own, in the same blob, under its file's name and line numbers. */
export function partOf({ blob, base }: Content, { file, start, end, firstLine, lastLine }: Piece): Content {
  const bytes = end - start;
  const lines = bytes === 0 ? 0 : lastLine - firstLine + 1;
  const member = { file, start: 0, end: bytes, lines, linesBefore: 0, firstLine };
  return { blob, base: base + start, bytes, lines, members: [member], marks: [0] };
}

/** Such as `logs/app.log:120-180`. */
export function placeOf({ slot, file, firstLine, lastLine }: Piece): string {
  return `${file ?? slot}:${firstLine}${lastLine > firstLine ? `-${lastLine}` : ""}`;
}
