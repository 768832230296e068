import type { ImageRef } from "../contract/entries.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import type { Blobs } from "../store/blobs.ts";

/** Larger than any photograph or screenshot that a model could use. */
export const MAX_IMAGE_FILE_BYTES = 64 * 1024 ** 2;
/** Every image is sent again with each later request, and a request holds 32 MB. */
export const MAX_IMAGE_BYTES = 1024 ** 2;
/** Tried in turn until one is small enough. Providers accept 2,000 pixels however many images a request has. */
const RENDITIONS = [
  { format: "png", edge: 2000 },
  { format: "jpeg", edge: 2000 },
  { format: "jpeg", edge: 1400 },
  { format: "jpeg", edge: 800 },
] as const;

const SIGNATURE = /^(?:\x89PNG\r\n|(?<jpeg>\xff\xd8\xff)|GIF8[79]a|RIFF.{4}WEBP|.{4}ftypavif)/s;
const signatureOf = (bytes: Buffer) => SIGNATURE.exec(bytes.toString("latin1", 0, 12));

export function isImage(head: Buffer): boolean {
  return signatureOf(head) !== null;
}

interface PreparedImage {
  bytes: Buffer;
  mediaType: ImageRef["mediaType"];
  /** Of the original, in pixels. */
  width: number;
  height: number;
  /** Its size in pixels, and the size shown if that differs. */
  description: string;
}

/** Sharp on a dense screen at the size that a message shows it. */
const THUMBNAIL_EDGE = 320;

/** Stores an image as models take it. */
export async function storeImage(blobs: Blobs, original: Buffer, shown: string) {
  const { bytes, mediaType, ...facts } = await prepareImage(original, shown);
  const image: ImageRef = { blob: await blobs.put(bytes), mediaType };
  return { image, ...facts };
}

export async function storeThumbnail(blobs: Blobs, { blob }: ImageRef): Promise<ImageRef> {
  const { default: sharp } = await import("sharp");
  const small = sharp(blobs.pathOf(blob)).resize(THUMBNAIL_EDGE, THUMBNAIL_EDGE, {
    fit: "inside",
    withoutEnlargement: true,
  });
  return { blob: await blobs.put(await small.webp().toBuffer()), mediaType: "image/webp" };
}

/** Decodes the whole image and encodes it anew, so that whatever comes out, every provider accepts. */
export async function prepareImage(original: Buffer, shown: string): Promise<PreparedImage> {
  const { default: sharp } = await import("sharp");
  sharp.cache(false);
  const isPhoto = signatureOf(original)?.groups?.jpeg !== undefined;
  try {
    const source = sharp(original, { autoOrient: true, failOn: "error" });
    const { width, height } = (await source.metadata()).autoOrient;
    for (const { format, edge } of RENDITIONS.slice(isPhoto ? 1 : 0)) {
      const scaled = source.clone().resize(edge, edge, { fit: "inside", withoutEnlargement: true });
      if (format === "jpeg") scaled.flatten({ background: "white" });
      const { data, info } = await scaled.toFormat(format).toBuffer({ resolveWithObject: true });
      if (data.length > MAX_IMAGE_BYTES) continue;
      const scaling = info.width === width && info.height === height ? "" : `, shown at ${info.width}x${info.height}`;
      return { bytes: data, mediaType: `image/${format}`, width, height, description: `${width}x${height}${scaling}` };
    }
    throw new Error("it stays too large when scaled down");
  } catch (cause) {
    const reason = messageOf(cause).split("\n", 1)[0];
    throw new ParlorError("invalid", `The image ${shown} is damaged or too large (${reason}). Make it anew.`, {
      cause,
    });
  }
}
