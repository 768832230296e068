import * as z from "zod";
import type { Core } from "../engine/core.ts";
import { type Call, defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import { RECALL } from "../search/searchable.ts";
import type { TextIndex } from "../search/text-index.ts";
import { roomFor } from "../tools/page-room.ts";
import { recallAddress } from "./recall-address.ts";
import { recallQuery } from "./recall-query.ts";
import { parseAddress } from "./verbatim.ts";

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
