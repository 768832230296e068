import type {
  Response,
  ResponseOutputItem,
  ResponseOutputMessage,
  ResponseReasoningItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type { WireTag } from "../legal-turns.ts";
import { type Part, type ReplyBuilder, StreamFailure } from "../reply-builder.ts";

/** With its block, enough to rebuild the item. Text and arguments are not stored twice. */
export interface ResponsesWire extends WireTag {
  reasoning?: ResponseReasoningItem;
  item?: Pick<ResponseOutputMessage, "id" | "status">;
  phase?: ResponseOutputMessage["phase"];
  /** Only when the model spelt them differently from `JSON.stringify`. */
  arguments?: string;
}

const api = "openai-responses";
const PARAGRAPH = "\n\n";

function unusualSpelling(json: string): string | undefined {
  try {
    return json.startsWith("{") && JSON.stringify(JSON.parse(json)) !== json ? json : undefined;
  } catch {
    return undefined;
  }
}

export function readReply(reply: ReplyBuilder) {
  const parts = new Map<number, Part<ResponsesWire>>();
  let refused = false;

  function partAt(index: number, type: Part["type"]): Part<ResponsesWire> {
    const part = parts.get(index) ?? reply.open<ResponsesWire>(type);
    parts.set(index, part);
    return part;
  }

  /** The finished item is the truth: some servers send no deltas, and earlier encrypted content is partial. */
  function complete(index: number, item: ResponseOutputItem): void {
    if (item.type === "reasoning") {
      const part = partAt(index, "thinking");
      const texts = [...(item.summary ?? []), ...(item.content ?? [])].map(({ text }) => text);
      if (!part.text) reply.write(part, texts.join(PARAGRAPH));
      part.wire = { api, reasoning: item };
    } else if (item.type === "message") {
      const part = partAt(index, "text");
      refused ||= item.content.some(({ type }) => type === "refusal");
      const texts = item.content.map((content) => (content.type === "refusal" ? content.refusal : content.text));
      if (!part.text) reply.write(part, texts.join(""));
      part.wire = { api, item: { id: item.id, status: item.status }, phase: item.phase ?? undefined };
    } else if (item.type === "function_call") {
      const part = partAt(index, "call");
      reply.nameCall(part, item.name);
      if (item.arguments) reply.rewrite(part, item.arguments);
      const kept = item.id ? { id: item.id, status: item.status ?? "completed" } : undefined;
      part.wire = { api, callId: item.call_id, item: kept, arguments: unusualSpelling(part.text) };
    }
  }

  function end({ output, usage, status, incomplete_details }: Response): void {
    if (parts.size === 0) for (const [index, item] of (output ?? []).entries()) complete(index, item);
    if (usage) {
      const { cached_tokens = 0, cache_write_tokens = 0 } = usage.input_tokens_details ?? {};
      const { input_tokens: input = 0, output_tokens: output = 0 } = usage;
      reply.usage = { input, cacheRead: cached_tokens, cacheWrite: cache_write_tokens, output };
    }
    reply.stopReason = refused ? "refusal" : (incomplete_details?.reason ?? status ?? "completed");
    reply.ended = true;
  }

  return (event: ResponseStreamEvent): void => {
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        reply.write(partAt(event.output_index, "text"), event.delta);
        break;
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        reply.write(partAt(event.output_index, "thinking"), event.delta);
        break;
      case "response.reasoning_summary_part.added":
        if (event.summary_index > 0) reply.write(partAt(event.output_index, "thinking"), PARAGRAPH);
        break;
      case "response.function_call_arguments.delta":
        reply.write(partAt(event.output_index, "call"), event.delta);
        break;
      case "response.output_item.added":
        if (event.item.type === "function_call") reply.nameCall(partAt(event.output_index, "call"), event.item.name);
        break;
      case "response.output_item.done":
        complete(event.output_index, event.item);
        break;
      case "response.completed":
      case "response.incomplete":
        end(event.response);
        break;
      case "response.failed":
        throw new StreamFailure(event.response.error);
    }
  };
}
