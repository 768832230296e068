import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Attachment, StoredFile } from "../contract/enclosures.ts";
import type { Blobs } from "../store/blobs.ts";
import { isBinary } from "../tools/encoding.ts";
import { isImage, MAX_IMAGE_FILE_BYTES, storeImage, storeThumbnail } from "../tools/image.ts";

/** Enough to tell any kind of file by. */
const HEAD_BYTES = 8192;

/** Tells what a stored file is by its content, never its name, and makes whatever models and the window need of it. */
export async function takeIn(blobs: Blobs, file: StoredFile): Promise<Attachment> {
  const head = await buffer(createReadStream(blobs.pathOf(file.blob), { end: HEAD_BYTES }));
  if (isImage(head) && file.bytes <= MAX_IMAGE_FILE_BYTES) {
    const { image, width, height } = await storeImage(blobs, await blobs.read(file.blob), file.name);
    return { kind: "image", ...file, width, height, scaled: image, thumbnail: await storeThumbnail(blobs, image) };
  }
  return { kind: isBinary(head) ? "file" : "text", ...file };
}
