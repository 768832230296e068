import type { WireApi } from "../contract/choices.ts";
import type { RequestWriter, WireModel } from "./format.ts";
import type { Image, Message, Pdf, StoredBlock } from "./types.ts";

/** A message that any provider accepts: nothing is blank, and every call has a legal name and a unique id. */
export type Turn =
  | ({ role: "user" } & Content)
  | { role: "assistant"; blocks: TurnBlock[] }
  | { role: "results"; results: ({ callId: string; isError: boolean } & Content)[] };

/** `text` is empty only when there are images. */
export interface Content {
  text: string;
  images: Image[];
  /** Only in a user's message. */
  pdfs?: Pdf[];
}

/** `wire` is left only on what this server wrote, and thinking only where it may be replayed. */
export type TurnBlock<Wire = unknown> = { wire?: Wire } & (
  | { type: "text"; text: string }
  | { type: "thinking"; text: string }
  | { type: "call"; id: string; name: string; input: object }
);

/** What every format's `wire` starts with. A provider can keep its name and change its format. */
export interface WireTag {
  api: WireApi;
  callId?: string;
}

const NO_VISION = "[An image was left out: this model cannot see images.]";
const MAX_NAME_CHARS = 64;

const isBlank = (text: string) => !/\S/.test(text);

/** Nine letters and digits suit every server, Mistral included. */
function madeUpId(entry: number, index: number): string {
  return `${entry.toString(36).padStart(6, "0")}${index.toString(36).padStart(3, "0")}`;
}

/** The OpenAI formats have no field that says a call failed. */
export function resultText({ text, isError }: { text: string; isError: boolean }): string {
  return isError ? `[tool error]\n${text}` : text;
}

export function dataUrl({ mediaType, base64 }: Image): string {
  return `data:${mediaType};base64,${base64}`;
}

/** A file as both OpenAI formats take it. They go by its name's ending. */
export function pdfFile({ name, base64 }: Pdf) {
  return { filename: name.replace(/(\.pdf)?$/i, ".pdf"), file_data: `data:application/pdf;base64,${base64}` };
}

/** Returns the function that takes one conversation's messages, in order. */
export function legalTurns({ endpoint, facts }: WireModel, writer: RequestWriter): (message: Message) => Turn {
  const usedIds = new Set<string>();
  let openIds: string[] = [];

  function content({ text, images = [] }: { text: string; images?: Image[] }, ifBlank: string): Content {
    const said = isBlank(text) ? "" : text;
    if (images.length === 0) return { text: said || ifBlank, images };
    return facts.vision === false ? { text: `${said}\n${NO_VISION}`.trim(), images: [] } : { text: said, images };
  }

  function claimId(offered: string | undefined, entry: number, index: number): string {
    let id = offered && writer.callIds.test(offered) ? offered : madeUpId(entry, index);
    for (let spare = index; usedIds.has(id); spare++) id = madeUpId(entry, spare);
    usedIds.add(id);
    openIds.push(id);
    return id;
  }

  function reply(message: Extract<Message, { role: "assistant" }>): TurnBlock[] {
    const own = writer.isOwn(message.model);
    const wireOf = ({ wire }: StoredBlock) =>
      own && (wire as WireTag | undefined)?.api === endpoint.api ? (wire as WireTag) : undefined;
    openIds = [];
    const blocks = message.blocks.flatMap((block, index): TurnBlock[] => {
      const known = wireOf(block);
      const wire = message.replayReasoning ? known : undefined;
      if (block.type === "thinking") return wire ? [{ ...block, wire }] : [];
      if (block.type === "text") return isBlank(block.text) ? [] : [{ ...block, wire }];
      const { input } = block;
      const isObject = typeof input === "object" && input !== null && !Array.isArray(input);
      const name = block.name.replace(/[^\w-]/g, "_").slice(0, MAX_NAME_CHARS) || "unnamed";
      return [
        { type: "call", id: claimId(known?.callId, message.entry, index), name, input: isObject ? input : {}, wire },
      ];
    });
    // Reasoning that led to nothing is refused.
    while (blocks.at(-1)?.type === "thinking") blocks.pop();
    return blocks.length > 0 ? blocks : [{ type: "text", text: "(no reply)" }];
  }

  return (message) => {
    if (message.role === "user") return { role: "user", ...content(message, "(empty message)"), pdfs: message.pdfs };
    if (message.role === "assistant") return { role: "assistant", blocks: reply(message) };
    const results = openIds.map((callId, index) => {
      const result = message.results[index];
      if (!result) throw new Error(`Call ${callId} has no result.`);
      return { callId, isError: result.isError, ...content(result, "(no output)") };
    });
    return { role: "results", results };
  };
}
