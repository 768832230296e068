import { formatBytes } from "../contract/format-bytes.ts";
import { firstFew } from "../contract/wording.ts";
import { BYTES_PER_TOKEN } from "../engine/size.ts";
import { counted, type TextLimit, withNotes } from "../tools/text-size.ts";
import type { Slot } from "./slot.ts";
import type { SlotSummary } from "./slot-rows.ts";

/** Of a list of files. The rest are counted. */
const MAX_NAMED = 8;

export function someOf(names: string[]): string {
  return firstFew(names, MAX_NAMED);
}

/** Empty for a slot that holds all that it was meant to. */
export function describeLack({ name, lacks }: Slot): string {
  return lacks ? `The slot "${name}" is itself incomplete. ${lacks}` : "";
}

export function describeSize({ bytes, lines, files }: Pick<SlotSummary, "bytes" | "lines" | "files">): string {
  const tokens = `about ${counted(Number(Math.ceil(bytes / BYTES_PER_TOKEN).toPrecision(2)), "token")}`;
  return [...(files > 1 ? [counted(files, "file")] : []), formatBytes(bytes), counted(lines, "line"), tokens].join(
    ", ",
  );
}

export function describeSlot(slot: Slot): string {
  return `Slot "${slot.name}" (${slot.source}): ${describeSize({ ...slot, files: slot.members.length })}.`;
}

/** A call that a model can copy as it is. */
export function callOf(tool: string, input: object): string {
  return `${tool} ${JSON.stringify(input)}`;
}

export interface Listing {
  heading: string;
  /** From the `skip`th on. */
  rows: string[];
  total: number;
  tool: string;
  input: { skip?: number };
}

/** As many rows as fit, and at least one, with the call that lists the next. */
export function page({ heading, rows, total, tool, input }: Listing, room: TextLimit): string {
  const { skip = 0 } = input;
  if (skip > 0 && skip >= total)
    return withNotes(heading, [`There is nothing after the first ${total}. Use a smaller skip.`]);
  let bytes = Buffer.byteLength(heading + JSON.stringify(input));
  const over = rows.findIndex((row, index) => {
    bytes += Buffer.byteLength(row) + 1;
    return index > 0 && (bytes > room.bytes || index >= room.lines);
  });
  const shown = over < 0 ? rows : rows.slice(0, over);
  const next = skip + shown.length;
  const more = `Shown: ${skip + 1}-${next} of ${total}. More: ${callOf(tool, { ...input, skip: next })}`;
  return withNotes([heading, ...shown].join("\n"), next < total ? [more] : []);
}
