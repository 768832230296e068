import type { Attachment, StoredFile } from "../contract/enclosures.ts";
import type { Blobs } from "../store/blobs.ts";
import { isBinary } from "../tools/encoding.ts";
import { isImage, MAX_IMAGE_FILE_BYTES, storeImage, storeThumbnail } from "../tools/image.ts";
import { isPdf, MAX_PDF_BYTES, pdfText } from "../tools/pdf.ts";
import { headOfBlob } from "./stored-text.ts";

/** Enough to tell any kind of file by. */
const HEAD_BYTES = 8192;

/** Tells what a stored file is by its content, never its name, and makes whatever models and the window need of it. */
export async function takeIn(blobs: Blobs, file: StoredFile, signal: AbortSignal): Promise<Attachment> {
  const head = await headOfBlob(blobs, file.blob, HEAD_BYTES);
  if (isPdf(head)) return takeInPdf(blobs, file, signal);
  if (!isImage(head)) return { kind: isBinary(head) ? "file" : "text", ...file };
  if (file.bytes > MAX_IMAGE_FILE_BYTES) return { kind: "file", ...file };
  const { image, width, height } = await storeImage(blobs, await blobs.read(file.blob), file.name);
  return { kind: "image", ...file, width, height, scaled: image, thumbnail: await storeThumbnail(blobs, image) };
}

/** One that is locked, damaged or too large stays a plain file: no provider would take it, but a tool might. */
async function takeInPdf(blobs: Blobs, file: StoredFile, signal: AbortSignal): Promise<Attachment> {
  if (file.bytes > MAX_PDF_BYTES) return { kind: "file", ...file };
  const read = await pdfText(await blobs.read(file.blob), file.name, signal).catch(() => signal.throwIfAborted());
  if (!read) return { kind: "file", ...file };
  const text = Buffer.from(read.text);
  const extracted = { blob: await blobs.put(text), bytes: text.length };
  return { kind: "pdf", ...file, pages: read.pages, extracted, ...(!read.isWhole && { lacksPages: true }) };
}
