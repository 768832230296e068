import { createReadStream } from "node:fs";
import type { Content, NewSlot } from "../contract/slots.ts";
import type { Core } from "../engine/core.ts";
import { nameFrom } from "./slot.ts";
import { openWriter, writeBytes } from "./writer.ts";

/** What a message shows of a text that is too long for it: enough to see its shape by. */
export const PREVIEW_BYTES = 4_000;

/** The slot that comes with a message. Its name ends with a part of its hash, so two files of one name both stay. */
export function enclosedSlot(name: string, source: string, content: Content): NewSlot {
  return { name: `${nameFrom(name)}-${content.blob.slice(0, 4)}`, source, content };
}

/** A stored file as a slot's content. Clean UTF-8 comes to the very same blob. */
export async function contentOfBlob(core: Core, blob: string): Promise<Content> {
  await using writer = openWriter(core);
  await writeBytes(writer, createReadStream(core.blobs.pathOf(blob)));
  return await writer.finish();
}
