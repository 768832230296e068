import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Blobs } from "../store/blobs.ts";
import { decode, withLineFeeds } from "../tools/encoding.ts";

/** A blob's first bytes, and one more if it has more. */
export function headOfBlob(blobs: Blobs, blob: string, bytes: number): Promise<Buffer> {
  return buffer(createReadStream(blobs.pathOf(blob), { end: bytes }));
}

/** The start of a stored file as clean text, however its editor saved it. */
export async function storedText(blobs: Blobs, blob: string, bytes: number) {
  const head = await headOfBlob(blobs, blob, bytes);
  return { text: withLineFeeds(decode(head.subarray(0, bytes))), isWhole: head.length <= bytes };
}
