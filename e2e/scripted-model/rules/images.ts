import { digest } from "../signature.ts";
import { demand, type SentImage } from "./rule.ts";

const MAX_BASE64_CHARS = 10 * 1024 * 1024;
const MAX_IMAGES = 600;
const MAX_SIDE_PX = 8000;
/** Past this many images in a request, the smaller limit holds. */
const MANY_IMAGES = 20;
const MAX_SIDE_OF_MANY_PX = 2000;

/** Each image is decoded once, however often it is sent. */
const decoded = new Map<string, Promise<{ mediaType: string; sidePx: number } | null>>();

async function decode(base64: string) {
  const { default: sharp } = await import("sharp");
  try {
    const image = sharp(Buffer.from(base64, "base64"));
    const { format, width, height } = await image.metadata();
    await image.resize(1, 1).raw().toBuffer();
    return { mediaType: `image/${format}`, sidePx: Math.max(width, height) };
  } catch {
    return null;
  }
}

export async function checkImages(images: SentImage[]): Promise<void> {
  demand(images.length <= MAX_IMAGES, `Too many images: at most ${MAX_IMAGES} are allowed.`);
  const maxSidePx = images.length > MANY_IMAGES ? MAX_SIDE_OF_MANY_PX : MAX_SIDE_PX;
  for (const { mediaType, base64 } of images) {
    demand(base64.length <= MAX_BASE64_CHARS, "image exceeds 10 MB maximum");
    const hash = digest(base64);
    if (!decoded.has(hash)) decoded.set(hash, decode(base64));
    const found = await decoded.get(hash);
    demand(found && /^image\/(png|jpeg|gif|webp)$/.test(found.mediaType), "Could not process image");
    demand(found.mediaType === mediaType, `Image does not match the provided media type ${mediaType}`);
    demand(
      found.sidePx <= maxSidePx,
      `At least one of the image dimensions exceed max allowed size: ${maxSidePx} pixels`,
    );
  }
}
