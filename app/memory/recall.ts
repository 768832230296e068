import * as z from "zod";
import { replyOf } from "../contract/entries.ts";
import type { Core } from "../engine/core.ts";
import { tokensBeside } from "../engine/round-results.ts";
import { BYTES_PER_TOKEN } from "../engine/size.ts";
import { type Call, defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import { RECALL } from "../search/searchable.ts";
import type { TextIndex } from "../search/text-index.ts";
import type { StoredReply } from "../store/entries.ts";
import { EXCERPT_LIMIT, type TextLimit } from "../tools/text-size.ts";
import { recallAddress } from "./recall-address.ts";
import { recallQuery } from "./recall-query.ts";
import { parseAddress } from "./verbatim.ts";

/** Kept free on a page for the line that says how to go on. */
const FOOTER_BYTES = 160;
/** However many calls share a round, each gets further. */
const MIN_PAGE_BYTES = 200;

const input = z.object({
  address: z.string().optional().describe("#12 or #12-40"),
  query: z.string().optional(),
  offset: z.int().min(0).optional(),
});

export function recallTool(core: Core, index: TextIndex): Tool {
  async function recall({ address, query, offset = 0 }: z.output<typeof input>, call: Call): Promise<ToolResult> {
    const range = address?.trim() ? parseAddress(address) : undefined;
    const { head } = call.agent;
    const room = (images: number) => roomFor(core, call, images);
    if (query?.trim()) return recallQuery(core, index, { head, query, range, offset, room: room(0), call });
    if (range) return recallAddress(core, { head, range, offset, room });
    const text = address?.trim() ? `"${address}" is not an address.` : "Give an address or a query.";
    return { status: "error", text: `${text} An address looks like #12 or #12-40.` };
  }

  return defineTool({
    name: RECALL,
    description: "Get earlier parts of this conversation verbatim, also once compacted: by address, or by exact words.",
    input,
    effect: "read",
    run: async (asked, call) => ({ ...(await recall(asked, call)), detail: { type: "recalled" } }),
  });
}

/** A page is at most this call's equal share of its round, so the model reads it uncut whatever the others return. */
function roomFor(core: Core, call: Call, images: number): TextLimit {
  const { blocks, resultTokens = Infinity } = core.entries.get<StoredReply>(replyOf(call.id));
  const calls = blocks.filter(({ type }) => type === "call").length;
  const share = Math.floor(tokensBeside(images, resultTokens) / calls) * BYTES_PER_TOKEN;
  const bytes = Math.max(MIN_PAGE_BYTES, Math.min(EXCERPT_LIMIT.bytes, Math.floor(share) - FOOTER_BYTES));
  return { bytes, lines: EXCERPT_LIMIT.lines };
}
