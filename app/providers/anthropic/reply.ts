import type Anthropic from "@anthropic-ai/sdk";
import type { WireTag } from "../legal-turns.ts";
import type { Part, ReplyBuilder } from "../reply-builder.ts";

export interface AnthropicWire extends WireTag {
  signature?: string;
  redacted?: string;
}

const api = "anthropic";

export function readReply(reply: ReplyBuilder) {
  const parts = new Map<number, Part<AnthropicWire>>();
  const tokens = { fresh: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  let stopReason: string | undefined;

  function start(block: Anthropic.ContentBlock): Part<AnthropicWire> | undefined {
    switch (block.type) {
      case "text": {
        const part = reply.open<AnthropicWire>("text");
        reply.write(part, block.text);
        return part;
      }
      case "thinking": {
        const part = reply.open<AnthropicWire>("thinking", { api, signature: block.signature });
        reply.write(part, block.thinking);
        return part;
      }
      case "redacted_thinking":
        return reply.open("thinking", { api, redacted: block.data });
      case "tool_use": {
        const part = reply.open<AnthropicWire>("call", { api, callId: block.id });
        reply.nameCall(part, block.name);
        // Some compatible servers send the arguments here, whole.
        if (Object.keys(block.input ?? {}).length > 0) reply.write(part, JSON.stringify(block.input));
        return part;
      }
      default:
        return undefined;
    }
  }

  function extend(part: Part<AnthropicWire>, delta: Anthropic.RawContentBlockDelta): void {
    if (delta.type === "text_delta") reply.write(part, delta.text);
    else if (delta.type === "thinking_delta") reply.write(part, delta.thinking);
    else if (delta.type === "input_json_delta") reply.write(part, delta.partial_json);
    else if (delta.type === "signature_delta") part.wire = { api, signature: delta.signature };
  }

  /** Counts are running totals, and a later event may leave some out. */
  function count(usage: Partial<Anthropic.MessageDeltaUsage> | undefined): void {
    if (!usage) return;
    tokens.fresh = usage.input_tokens ?? tokens.fresh;
    tokens.cacheRead = usage.cache_read_input_tokens ?? tokens.cacheRead;
    tokens.cacheWrite = usage.cache_creation_input_tokens ?? tokens.cacheWrite;
    tokens.output = usage.output_tokens ?? tokens.output;
    const { fresh, cacheRead, cacheWrite, output } = tokens;
    reply.usage = { input: fresh + cacheRead + cacheWrite, cacheRead, cacheWrite, output };
  }

  return (event: Anthropic.RawMessageStreamEvent): void => {
    switch (event.type) {
      case "content_block_delta": {
        const part = parts.get(event.index);
        if (part) extend(part, event.delta);
        break;
      }
      case "content_block_start": {
        const part = start(event.content_block);
        if (part) parts.set(event.index, part);
        break;
      }
      case "message_start":
        count(event.message.usage);
        break;
      case "message_delta":
        count(event.usage);
        stopReason = event.delta.stop_reason ?? stopReason;
        reply.stopDetail = event.delta.stop_details?.explanation ?? reply.stopDetail;
        break;
      case "message_stop":
        reply.stopReason = stopReason;
        reply.ended = true;
        break;
    }
  };
}
