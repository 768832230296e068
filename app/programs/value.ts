import { sum } from "../engine/size.ts";
import { type Piece, pieceOf, placeOf, type Slot } from "../slots/slot.ts";
import { openWriter, type SlotWriter } from "../slots/writer.ts";
import type { Program } from "./program.ts";

export type Kind = "input" | "matches" | "results" | "text";

/** Why a value stands for less than all of the input. */
export interface Gap {
  text: string;
  /** Where work failed: how to finish it. Without one, the plan or the input left something out. */
  remedy?: string;
}

/** What a step gives: addresses in a blob, so that no input or result is ever held in memory whole. */
export interface Value {
  kind: Kind;
  slot: Slot;
  /** In order. */
  pieces: Piece[];
  /** Its own, and those of all that it was made from. */
  gaps: Gap[];
}

/** Each file, or each result, is a piece. */
export function wholeOf(slot: Slot, kind: Kind, gaps: Gap[]): Value {
  const pieces = slot.members.filter(({ start, end }) => end > start).map((member) => pieceOf(slot, member));
  return { kind, slot, pieces, gaps };
}

export const sizeOf = ({ start, end }: Piece) => end - start;

/** What overlaps counts once. */
export function bytesIn(pieces: Piece[]): number {
  return sum([...pieces.entries()], ([index, { start, end }]) =>
    Math.max(0, end - Math.max(start, pieces[index - 1]?.end ?? 0)),
  );
}

/** A result goes by the place of the input that it is about. */
export function labelOf({ kind }: Pick<Value, "kind">, piece: Piece): string {
  return (kind === "results" && piece.file) || placeOf(piece);
}

/** The same text in pieces of at most `maxBytes`. */
export async function cut(
  { slots, call: { signal } }: Program,
  { slot, pieces }: Pick<Value, "slot" | "pieces">,
  maxBytes: number,
  overlapBytes?: number,
): Promise<Piece[]> {
  const smaller: Piece[] = [];
  for (const within of pieces) {
    if (sizeOf(within) <= maxBytes) smaller.push(within);
    else for await (const piece of slots.chunks(slot, { maxBytes, overlapBytes, within, signal })) smaller.push(piece);
  }
  return smaller;
}

/** Text that a step makes. It is kept from the blob collector until the program ends. */
export async function written(program: Program, name: string, fill: (writer: SlotWriter) => unknown): Promise<Slot> {
  const { core, rows, call, save } = program;
  await using writer = openWriter(core);
  await fill(writer);
  const content = await writer.finish();
  await save(() => rows.hold(call.id, content.blob));
  return { ...content, name, source: `the step ${name}` };
}
