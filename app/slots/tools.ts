import * as z from "zod";
import type { Core } from "../engine/core.ts";
import { defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import { patternInput } from "../tools/grep.ts";
import { roomFor } from "../tools/page-room.ts";
import type { Look } from "./answers.ts";
import type { Loading } from "./load.ts";
import { SLOT_GROUP, TRANSCRIPT } from "./slot.ts";

/** Smaller pieces cost more in their addresses than they hold. */
const MIN_CHUNK_CHARS = 100;

const answers = () => import("./answers.ts");

const whole = (name: string, least: number, example: number) => {
  const error = `${name} must be a whole number of at least ${least}, such as ${example}`;
  return z.int(error).min(least, error);
};
const slot = z.string("slot must be a slot's name; env_digest lists them");
const skip = whole("skip", 0, 50).optional();
const place = {
  file: z.string().optional().describe("In a slot of several files"),
  line: whole("line", 1, 120).optional(),
};

/** Every schema is flat, and every refusal says how to mend the call, so that a small model can use them. */
export function slotTools(core: Core, loading: Loading): Tool[] {
  const { slots } = loading;

  function looking<Input extends { slot: string }>(
    tool: Pick<Tool<Input>, "name" | "description" | "input">,
    answer: (look: Look, input: Input) => Promise<ToolResult>,
  ): Tool {
    return defineTool<Input>({
      ...tool,
      group: SLOT_GROUP,
      effect: "read",
      async run(input, call) {
        const slot = await slots.find(call.agent.id, input.slot.trim());
        const result = await answer(
          { slots, slot, blobs: core.blobs, room: roomFor(core, call), signal: call.signal },
          input,
        );
        // Otherwise each search of the transcript would find what the last one found.
        return slot.name === TRANSCRIPT ? { ...result, detail: { type: "recalled" } } : result;
      },
    });
  }

  return [
    defineTool({
      name: "env_load",
      description:
        "Copy a text file, PDF, folder or glob of any size into a slot, without reading it into the conversation.",
      input: z.object({
        path: z.string("path must be a file, a folder, or a glob such as logs/*.log").min(1),
        name: z.string().optional(),
        ignored: z.boolean().optional().describe("Also what .gitignore lists"),
      }),
      group: SLOT_GROUP,
      // So that a search later in the same reply finds the slot.
      effect: "change",
      run: async (input, call) => (await import("./load.ts")).load(loading, input, call),
    }),
    defineTool({
      name: "env_digest",
      description: "List your slots.",
      input: z.object({ skip }),
      group: SLOT_GROUP,
      effect: "read",
      run: async (input, call) => (await answers()).digest(slots, call.agent.id, input, roomFor(core, call)),
    }),
    looking(
      { name: "env_stat", description: "A slot's size and files.", input: z.object({ slot, skip }) },
      async (look, input) => (await answers()).stat(look, input),
    ),
    looking(
      {
        name: "env_peek",
        description: "A slot's first and last lines, or 20 from a line on.",
        input: z.object({ slot, ...place }),
      },
      async (look, input) => (await answers()).peek(look, input),
    ),
    looking(
      {
        name: "env_grep",
        description: "Search a whole slot. Returns the number of matching lines, and a page of them.",
        input: z.object({ slot, pattern: patternInput, limit: whole("limit", 1, 50).optional(), skip }),
      },
      async (look, input) => (await answers()).grep(look, input),
    ),
    looking(
      {
        name: "env_chunk",
        description: "Divide a slot into pieces of whole lines. Returns their addresses for env_read.",
        input: z.object({
          slot,
          maxChars: whole("maxChars", MIN_CHUNK_CHARS, 20_000),
          overlap: whole("overlap", 0, 500).optional(),
          skip,
        }),
      },
      async (look, input) => (await answers()).chunk(look, input),
    ),
    looking(
      {
        name: "env_read",
        description: "Read up to maxChars of a slot, from a line or an offset.",
        input: z.object({
          slot,
          maxChars: whole("maxChars", 1, 4000),
          ...place,
          offset: whole("offset", 0, 8000).optional(),
          end: whole("end", 0, 12_000).optional(),
        }),
      },
      async (look, input) => (await answers()).read(look, input),
    ),
  ];
}
