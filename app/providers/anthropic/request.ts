import type Anthropic from "@anthropic-ai/sdk";
import type { ThinkingLevel } from "../../contract/choices.ts";
import { type ModelFacts, nearestEffort } from "../catalog.ts";
import type { RequestWriter, WireModel } from "../format.ts";
import type { Content, Turn, TurnBlock } from "../legal-turns.ts";
import { RequestBytes } from "../request-bytes.ts";
import type { Pdf, PromptSetup } from "../types.ts";
import type { AnthropicWire } from "./reply.ts";

/** `max_tokens` is required. For an unknown model: room for a long file, yet within what most servers allow. */
const UNKNOWN_MAX_OUTPUT = 8192;
/** For models before 4.6, which take a budget instead of an effort. */
const BUDGET_TOKENS = { off: 0, minimal: 1024, low: 4096, medium: 10_240, high: 24_576, xhigh: 48_000 };
/** Thinking spends `max_tokens`, so the rest is kept for the answer. */
const MAX_BUDGET_SHARE = 0.75;
/** A cache mark looks back 20 blocks. A round this long, with a steer or two after it, hides the last request's. */
const LONG_ROUND_BLOCKS = 16;

const CACHE_MARK = { cache_control: { type: "ephemeral" } } as const;

function thinkingFields(level: ThinkingLevel, { thinkingTypes = [], efforts }: ModelFacts, maxTokens: number) {
  const off = thinkingTypes.find((type) => type === "disabled" || type === "between_tools");
  if (level === "off" && off) return { thinking: { type: off } };
  if (thinkingTypes.includes("adaptive")) {
    const effort = nearestEffort(level, efforts);
    return { thinking: { type: "adaptive", display: "summarized" }, output_config: effort && { effort } };
  }
  const budget_tokens = Math.min(BUDGET_TOKENS[level], Math.floor(maxTokens * MAX_BUDGET_SHARE));
  const affordable = thinkingTypes.includes("enabled") && budget_tokens >= BUDGET_TOKENS.minimal;
  return affordable ? { thinking: { type: "enabled", budget_tokens } } : {};
}

function contentBlocks({ text, images }: Content): (Anthropic.TextBlockParam | Anthropic.ImageBlockParam)[] {
  const pictures = images.map(({ mediaType, base64 }): Anthropic.ImageBlockParam => {
    return { type: "image", source: { type: "base64", media_type: mediaType, data: base64 } };
  });
  return text ? [{ type: "text", text }, ...pictures] : pictures;
}

function documentBlock({ name, base64 }: Pdf): Anthropic.DocumentBlockParam {
  return { type: "document", title: name, source: { type: "base64", media_type: "application/pdf", data: base64 } };
}

function replyBlocks(block: TurnBlock<AnthropicWire>): Anthropic.ContentBlockParam[] {
  if (block.type === "text") return [{ type: "text", text: block.text }];
  if (block.type === "call") return [{ type: "tool_use", id: block.id, name: block.name, input: block.input }];
  const { signature, redacted } = block.wire ?? {};
  if (redacted) return [{ type: "redacted_thinking", data: redacted }];
  return signature ? [{ type: "thinking", thinking: block.text, signature }] : [];
}

function wireMessage(turn: Turn): Anthropic.MessageParam {
  if (turn.role === "user")
    return { role: "user", content: [...(turn.pdfs ?? []).map(documentBlock), ...contentBlocks(turn)] };
  if (turn.role === "assistant")
    return { role: "assistant", content: (turn.blocks as TurnBlock<AnthropicWire>[]).flatMap(replyBlocks) };
  const results = turn.results.map(({ callId, isError, text, images }): Anthropic.ToolResultBlockParam => {
    if (isError) return { type: "tool_result", tool_use_id: callId, is_error: true, content: text || "(failed)" };
    return {
      type: "tool_result",
      tool_use_id: callId,
      content: images.length ? contentBlocks({ text, images }) : text,
    };
  });
  // An error result holds only text, so its images follow the results.
  const images = turn.results.flatMap((result) => (result.isError ? result.images : []));
  return { role: "user", content: [...results, ...contentBlocks({ text: "", images })] };
}

export function writeRequest({ endpoint, id, facts }: WireModel, { system, tools }: PromptSetup): RequestWriter {
  const fixed = {
    model: id,
    // The top-level mark follows the end of the conversation. The system prompt's serves every conversation.
    ...CACHE_MARK,
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters }))
      : undefined,
    system: system.trim() ? [{ type: "text", text: system, ...CACHE_MARK }] : undefined,
  };
  const bytes = new RequestBytes(fixed, "messages");

  return {
    path: "/v1/messages",
    // Claude models read each other's thinking, or skip it.
    isOwn: (model) => model.startsWith(`${endpoint.id}/`),
    callIds: /^[\w-]{1,64}$/,
    append(turn) {
      if (turn.role === "assistant") {
        const blocksWithResults = turn.blocks.length + turn.blocks.filter(({ type }) => type === "call").length;
        if (blocksWithResults >= LONG_ROUND_BLOCKS) bytes.moveMark(CACHE_MARK, "}]}");
      }
      bytes.push(wireMessage(turn));
    },
    body(thinking, cap = Infinity) {
      const max_tokens = Math.min(cap, facts.maxOutput ?? UNKNOWN_MAX_OUTPUT);
      return bytes.close({ max_tokens, ...thinkingFields(thinking, facts, max_tokens) });
    },
  };
}
