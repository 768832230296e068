import type { Sealed } from "../contract/enclosures.ts";
import type { UserBody } from "../contract/entries.ts";
import type { Message, Pdf } from "../providers/types.ts";
import type { Core } from "./core.ts";
import { imagesOf, wordsOf } from "./enclosures.ts";
import { loadImage } from "./round-results.ts";

/** A message as one model is given it. A PDF that is not given as itself goes as its text. */
export async function asUserMessage(
  core: Core,
  body: UserBody,
  takes: { images: boolean; pdfs: boolean },
): Promise<Message> {
  const wanted = imagesOf(body);
  const images = takes.images ? (await Promise.all(wanted.map((image) => loadImage(core, image)))).flat() : [];
  const pdfs = new Map<Sealed, Pdf>();
  for (const sealed of body.enclosures ?? []) {
    if (!takes.pdfs || sealed.kind !== "pdf" || !sealed.caption) continue;
    const content = await core.blobs.read(sealed.blob).catch((error) => core.log("A PDF cannot be read.", error));
    if (content) pdfs.set(sealed, { name: sealed.name, base64: content.toString("base64") });
  }
  const words = wordsOf(body, (sealed) => (pdfs.has(sealed) && sealed.caption) || sealed.reading);
  const text = images.length < wanted.length ? `${words}\n[An image is left out.]` : words;
  return { role: "user", text, images, pdfs: [...pdfs.values()] };
}
