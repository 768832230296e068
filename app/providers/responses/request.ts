import { createHash } from "node:crypto";
import type { ResponseInputContent, ResponseInputItem } from "openai/resources/responses/responses";
import { nearestEffort } from "../catalog.ts";
import type { RequestWriter, WireModel } from "../format.ts";
import { type Content, dataUrl, pdfFile, resultText, type Turn, type TurnBlock } from "../legal-turns.ts";
import { RequestBytes } from "../request-bytes.ts";
import type { PromptSetup } from "../types.ts";
import type { ResponsesWire } from "./reply.ts";

/** The service's own limits. */
const MIN_OUTPUT_TOKENS = 16;
const MAX_CACHE_KEY_CHARS = 64;

function wireContent({ text, images, pdfs = [] }: Content): string | ResponseInputContent[] {
  if (images.length + pdfs.length === 0) return text;
  const pictures = images.map((image): ResponseInputContent => {
    return { type: "input_image", image_url: dataUrl(image), detail: "auto" };
  });
  const files = pdfs.map((pdf): ResponseInputContent => ({ type: "input_file", ...pdfFile(pdf) }));
  return text ? [...files, { type: "input_text", text }, ...pictures] : pictures;
}

/** Nothing is stored at the server, so reasoning can go back only if it carries its own content. */
function isSelfContained({ wire }: TurnBlock<ResponsesWire>): boolean {
  return Boolean(wire?.reasoning?.encrypted_content || wire?.reasoning?.content?.length);
}

/** Item ids and reasoning go back together or not at all: the service refuses either without the other. */
function replyItems(blocks: TurnBlock<ResponsesWire>[]): ResponseInputItem[] {
  const whole = blocks.every((block) => (block.type === "thinking" ? isSelfContained(block) : block.wire?.item));
  return blocks.flatMap((block): ResponseInputItem[] => {
    const item = whole ? block.wire?.item : undefined;
    if (block.type === "thinking") return whole && block.wire?.reasoning ? [block.wire.reasoning] : [];
    if (block.type === "call") {
      const json = block.wire?.arguments ?? JSON.stringify(block.input);
      return [{ type: "function_call", ...item, call_id: block.id, name: block.name, arguments: json }];
    }
    const phase = block.wire?.phase;
    if (!item) return [{ role: "assistant", phase, content: block.text }];
    const content = [{ type: "output_text" as const, text: block.text, annotations: [] }];
    return [{ type: "message", role: "assistant", ...item, phase, content }];
  });
}

function wireItems(turn: Turn): object[] {
  if (turn.role === "user") return [{ role: "user", content: wireContent(turn) }];
  if (turn.role === "assistant") return replyItems(turn.blocks as TurnBlock<ResponsesWire>[]);
  return turn.results.map((result) => ({
    type: "function_call_output",
    call_id: result.callId,
    output: wireContent({ text: resultText(result), images: result.images }),
  }));
}

export function writeRequest(model: WireModel, { system, tools, cacheKey }: PromptSetup): RequestWriter {
  const { endpoint, id, facts, outputLimit } = model;
  const fixed = {
    model: id,
    store: false,
    include: facts.efforts && ["reasoning.encrypted_content"],
    prompt_cache_key:
      cacheKey.length > MAX_CACHE_KEY_CHARS ? createHash("sha256").update(cacheKey).digest("hex") : cacheKey,
    instructions: system || undefined,
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({
          type: "function",
          name,
          description,
          parameters,
          strict: false,
        }))
      : undefined,
  };
  const bytes = new RequestBytes(fixed, "input");

  return {
    path: "/responses",
    isOwn: (writer) => writer === `${endpoint.id}/${id}`,
    callIds: /^[\w-]{1,64}$/,
    append(turn) {
      for (const item of wireItems(turn)) bytes.push(item);
    },
    body(thinking, cap = outputLimit) {
      const effort = nearestEffort(thinking, facts.efforts);
      return bytes.close({
        max_output_tokens: cap && Math.max(cap, MIN_OUTPUT_TOKENS),
        reasoning: effort && { effort, summary: effort === "none" ? undefined : "auto" },
      });
    },
  };
}
