import type { Sealed } from "../contract/enclosures.ts";
import type { StoredBody } from "../store/entries.ts";
import { imagesOf } from "./enclosures.ts";

/** On the safe side for code and JSON, and close for scripts that take three bytes a character. */
export const BYTES_PER_TOKEN = 3.5;
/** Providers scale an image before they count it, so its bytes say nothing. */
export const IMAGE_TOKENS = 1_600;
/** A provider reads each page of a PDF twice: as its text, and as a picture. */
export const PDF_PAGE_TOKENS = 2_500;
/** Roles, ids and brackets. */
const FRAME_TOKENS = 12;

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** What an entry adds to a request, by estimate. */
export function tokensOf(body: StoredBody): number {
  switch (body.kind) {
    case "context":
      return estimateTokens(Object.values(body.sections).join("\n\n") + JSON.stringify(body.tools));
    case "assistant":
      if (body.incomplete === "interrupted" || body.incomplete === "refused") return 0;
      return sum(
        body.blocks,
        (block) => FRAME_TOKENS + estimateTokens(block.type === "call" ? JSON.stringify(block.input) : block.text),
      );
    case "note":
      return body.known ? 0 : FRAME_TOKENS + estimateTokens(body.text);
    case "agenda":
    case "notice":
    case "settled":
    case "end":
      return 0;
    case "user":
      return FRAME_TOKENS + estimateTokens(body.expansion ?? body.text) + sum(body.enclosures ?? [], tokensOfEnclosure);
    default:
      return FRAME_TOKENS + estimateTokens(body.text) + imagesIn(body) * IMAGE_TOKENS;
  }
}

function tokensOfEnclosure(sealed: Sealed): number {
  const asPages = sealed.kind === "pdf" && sealed.caption ? sealed.pages * PDF_PAGE_TOKENS : 0;
  return Math.max(asPages, estimateTokens(sealed.reading)) + (sealed.kind === "image" ? IMAGE_TOKENS : 0);
}

export function imagesIn(body: StoredBody): number {
  return imagesOf(body).length;
}

export function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/** Fits a text into about `tokens` by replacing its middle with `gap`. Errors and conclusions come last, so the end stays. */
export function clip(text: string, tokens: number, gap: string): string {
  if (estimateTokens(text) <= tokens) return text;
  const bytes = Buffer.from(text);
  const kept = Math.max(0, Math.floor((tokens - estimateTokens(gap)) * BYTES_PER_TOKEN));
  const endBytes = Math.floor(kept / 3);
  // A character that a cut falls into decodes as U+FFFD.
  const start = bytes.toString("utf8", 0, kept - endBytes).replace(/\uFFFD$/, "");
  return start + gap + bytes.toString("utf8", bytes.length - endBytes).replace(/^\uFFFD{1,3}/, "");
}

/** The largest share that lets all the sizes fit in `room`, when those below it are kept whole. */
export function fairShare(sizes: readonly number[], room: number): number {
  let left = room;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return Math.max(0, share);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}
