export interface TextLimit {
  lines: number;
  bytes: number;
}

/** About 12,000 tokens: most source files whole, and a small part of any model's window. */
export const RESULT_LIMIT: TextLimit = { lines: 2000, bytes: 50 * 1024 };
/** What is shown of a text that was cut. The rest is room for the notes that say so. */
export const EXCERPT_LIMIT: TextLimit = { lines: RESULT_LIMIT.lines - 10, bytes: RESULT_LIMIT.bytes - 2048 };

const MAX_BYTES_PER_UNIT = 3;

export function fitsResult(text: string): boolean {
  const { lines, bytes } = RESULT_LIMIT;
  return (
    text.length <= lines || (text.length <= bytes && Buffer.byteLength(text) <= bytes && countLines(text) <= lines)
  );
}

/** A last line counts whether or not a line feed ends it. */
export function countLines(text: string): number {
  let lines = 0;
  for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || text.length) lines++;
  return lines;
}

/** The first whole lines within the limit; of a first line that is too long, its first whole characters. */
export function headOf(text: string, limit: TextLimit): string {
  const room = Buffer.allocUnsafe(Math.min(limit.bytes, MAX_BYTES_PER_UNIT * text.length));
  const { read } = new TextEncoder().encodeInto(text.slice(0, limit.bytes + 1), room);
  let end = 0;
  for (let lines = 0; lines < limit.lines; lines++) {
    const next = text.indexOf("\n", end) + 1 || text.length;
    if (next > read || next === end) break;
    end = next;
  }
  return text.slice(0, end || read);
}

/** The last whole lines within the limit; of a last line that is too long, its last whole characters. */
export function tailOf(text: string, limit: TextLimit): string {
  const bytes = Buffer.from(text.slice(-limit.bytes - 1));
  let start = Math.max(0, bytes.length - limit.bytes);
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
  const lines = bytes.toString("utf8", start).split(/(?<=\n)/);
  if (start > 0 && bytes[start - 1] !== 0x0a && lines.length > 1) lines.shift();
  return lines.slice(-limit.lines).join("");
}

/** Adds remarks of Parlor's own below a text, each in brackets on its line. */
export function withNotes(text: string, notes: readonly string[]): string {
  if (notes.length === 0) return text;
  const gap = text === "" || text.endsWith("\n") ? "" : "\n";
  return text + gap + notes.map((note) => `[${note}]`).join("\n");
}

/** Without separators, unlike the window's: a model passes such numbers on as arguments. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
