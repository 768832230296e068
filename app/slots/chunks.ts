import type { Blobs } from "../store/blobs.ts";
import { characterEdge, countLineFeeds, LINE_FEED, openContent } from "./bytes.ts";
import type { Piece, Slot } from "./slot.ts";

/** One read serves many small pieces, and the host breathes between reads. */
const WINDOW_BYTES = 512 * 1024;
/** The longest character. */
const MIN_PIECE_BYTES = 4;

export interface Chunking {
  /** A piece has no more bytes than this, and so no more characters. */
  maxBytes: number;
  /** A piece begins with as many of the last one's lines as fit in this, or in half of that piece. */
  overlapBytes?: number;
  /** Only this stretch of the slot. */
  within?: Piece;
  signal: AbortSignal;
}

/** Pieces that together cover every byte. One ends at a line's end, or, in a line too long, between characters. */
export async function* chunksOf(blobs: Blobs, slot: Slot, chunking: Chunking): AsyncGenerator<Piece> {
  const { overlapBytes = 0, within, signal } = chunking;
  const maxBytes = Math.max(MIN_PIECE_BYTES, Math.min(chunking.maxBytes, slot.bytes));
  await using content = await openContent(blobs, slot);
  const buffer = Buffer.allocUnsafe(Math.min(slot.bytes, maxBytes + WINDOW_BYTES));
  let window: { start: number; bytes: Buffer } = { start: 0, bytes: buffer.subarray(0, 0) };

  for (const member of within ? [within] : slot.members) {
    let { start, firstLine } = member;
    let covered = start;
    while (covered < member.end) {
      signal.throwIfAborted();
      // One byte more shows whether the limit falls inside a character.
      const seenTo = Math.min(member.end, start + maxBytes + 1);
      if (seenTo > window.start + window.bytes.length) {
        window = { start, bytes: await content.read(start, start + buffer.length, buffer) };
      }
      const ahead = window.bytes.subarray(start - window.start, seenTo - window.start);
      const bytes = ahead.subarray(0, cutIn(ahead, maxBytes));
      const end = start + bytes.length;
      const lastLine = firstLine + countLineFeeds(bytes.subarray(0, -1));
      // The line after an overlap may not fit beside it. Then the overlap gives way.
      const gains = end > covered;
      if (gains) yield { slot: slot.name, file: member.file, start, end, firstLine, lastLine };
      const repeated = gains ? overlapIn(bytes, overlapBytes) : 0;
      firstLine =
        lastLine + Number(bytes.at(-1) === LINE_FEED) - countLineFeeds(bytes.subarray(bytes.length - repeated));
      covered = end;
      start = end - repeated;
    }
  }
}

function cutIn(ahead: Buffer, maxBytes: number): number {
  if (ahead.length <= maxBytes) return ahead.length;
  return ahead.lastIndexOf(LINE_FEED, maxBytes - 1) + 1 || characterEdge(ahead, maxBytes, -1);
}

/** Whole lines; of a piece that ends inside a line, characters. */
function overlapIn(bytes: Buffer, overlapBytes: number): number {
  const most = Math.min(overlapBytes, bytes.length >> 1);
  if (most <= 0) return 0;
  const from = bytes.length - most;
  const endsLine = bytes.at(-1) === LINE_FEED;
  return bytes.length - (endsLine ? bytes.indexOf(LINE_FEED, from - 1) + 1 : characterEdge(bytes, from, 1));
}
