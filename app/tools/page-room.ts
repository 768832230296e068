import { replyOf } from "../contract/entries.ts";
import type { Core } from "../engine/core.ts";
import { tokensBeside } from "../engine/round-results.ts";
import { BYTES_PER_TOKEN } from "../engine/size.ts";
import type { Call } from "../engine/tool.ts";
import type { StoredReply } from "../store/entries.ts";
import { EXCERPT_LIMIT, type TextLimit } from "./text-size.ts";

/** Kept free on a page for the line that says how to go on. */
const FOOTER_BYTES = 160;
/** However many calls share a round, each gets further. */
const MIN_PAGE_BYTES = 200;

/** A page is at most this call's equal share of its round, so the model reads it uncut whatever the others return. */
export function roomFor(core: Core, call: Call, images = 0): TextLimit {
  const { blocks, resultTokens = Infinity } = core.entries.get<StoredReply>(replyOf(call.id));
  const calls = blocks.filter(({ type }) => type === "call").length;
  const share = Math.floor(tokensBeside(images, resultTokens) / calls) * BYTES_PER_TOKEN;
  const bytes = Math.max(MIN_PAGE_BYTES, Math.min(EXCERPT_LIMIT.bytes, Math.floor(share) - FOOTER_BYTES));
  return { bytes, lines: EXCERPT_LIMIT.lines };
}
