import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { ImageRef } from "../contract/entries.ts";
import { messageOf } from "../contract/errors.ts";
import type { ToolResult } from "../engine/tool.ts";
import type { Blobs } from "../store/blobs.ts";
import { storeImage } from "../tools/image.ts";

/** Each is sent again with every later request. */
const MAX_IMAGES = 4;

export function textOfBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `[${block.name}](${block.uri})${block.description ? `: ${block.description}` : ""}`;
    case "resource":
      return "text" in block.resource ? block.resource.text : `[${block.resource.uri} is not text, and is left out.]`;
    default:
      return `[Some ${block.mimeType} is left out.]`;
  }
}

function imageIn(block: ContentBlock): string | undefined {
  if (block.type === "image") return block.data;
  if (block.type !== "resource" || !("blob" in block.resource)) return undefined;
  return block.resource.mimeType?.startsWith("image/") ? block.resource.blob : undefined;
}

/** Images are checked and scaled here, so that a bad one cannot break the conversation. */
export async function resultOf(
  { content, structuredContent, isError }: CallToolResult,
  blobs: Blobs,
): Promise<ToolResult> {
  const images: ImageRef[] = [];
  const parts: string[] = [];
  let tried = 0;
  for (const block of content) {
    const image = imageIn(block);
    if (image === undefined || ++tried > MAX_IMAGES) parts.push(textOfBlock(block));
    else {
      try {
        const stored = await storeImage(blobs, Buffer.from(image, "base64"), "that it sent");
        images.push(stored.image);
        parts.push(`[An image, ${stored.description}.]`);
      } catch (error) {
        parts.push(messageOf(error));
      }
    }
  }
  const hasText = content.some(({ type }) => type === "text");
  if (!hasText && structuredContent !== undefined) parts.push(JSON.stringify(structuredContent));
  return {
    text: parts.join("\n\n").trim() || "It returned nothing.",
    status: isError ? "error" : "ok",
    ...(images.length > 0 && { images }),
  };
}
