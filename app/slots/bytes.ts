import { open } from "node:fs/promises";
import { ParlorError } from "../contract/errors.ts";
import type { Blobs } from "../store/blobs.ts";
import { codeOf } from "../system-errors.ts";
import type { Content } from "./slot.ts";

export const LINE_FEED = 0x0a;

export type SlotFile = Awaited<ReturnType<typeof openContent>>;

export async function openContent(blobs: Blobs, { blob, base, bytes }: Content) {
  const file = await open(blobs.pathOf(blob)).catch((error) => {
    if (codeOf(error) !== "ENOENT") throw error;
    throw new ParlorError("not-found", "The slot's content is no longer stored. Load it again.");
  });
  return {
    /** Never past the content's end. With `into`, the result is a part of that buffer. */
    async read(start: number, end: number, into?: Buffer): Promise<Buffer> {
      const length = Math.max(0, Math.min(end, bytes) - start);
      const { buffer, bytesRead } = await file.read(into ?? Buffer.allocUnsafe(length), 0, length, base + start);
      if (bytesRead < length) throw new ParlorError("storage", "The slot's content is damaged. Load it again.");
      return buffer.subarray(0, length);
    },
    [Symbol.asyncDispose]: () => file.close(),
  };
}

export function countLineFeeds(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) count++;
  return count;
}

/** The nearest place between two characters, going from `at` in `direction`. */
export function characterEdge(bytes: Buffer, at: number, direction: 1 | -1): number {
  let edge = at;
  while (((bytes[edge] ?? 0) & 0xc0) === 0x80) edge += direction;
  return edge;
}
