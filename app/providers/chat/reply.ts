import type { CompletionUsage } from "openai/resources/completions";
import type { WireTag } from "../legal-turns.ts";
import { type Part, type ReplyBuilder, StreamFailure } from "../reply-builder.ts";
import type { Usage } from "../types.ts";
import { splitThinkTags } from "./think-tags.ts";

export interface ChatWire extends WireTag {
  /** The thinking came as `reasoning_content`, so the server reads that field too. */
  isReasoningContent?: boolean;
  /** OpenRouter's signed or encrypted reasoning. */
  details?: ReasoningDetail[];
  /** Holds Gemini's signature for a call. */
  extraContent?: unknown;
}

interface ReasoningDetail {
  type: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string;
}

/** What compatible servers really send, which is looser and wider than OpenAI's own type. */
interface Chunk {
  choices?: { delta?: Delta; finish_reason?: string | null }[];
  usage?: Partial<CompletionUsage> | null;
}

interface Delta {
  content?: string | ContentPart[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: CallDelta[] | null;
}

interface ContentPart {
  text?: string;
  thinking?: ContentPart[];
}

interface CallDelta {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: string | object | null };
  extra_content?: unknown;
}

const api = "openai-chat";
const FAILED = /^(error|network_error|insufficient_system_resource)$/;

function usageOf(usage: Partial<CompletionUsage>): Usage {
  const input = usage.prompt_tokens ?? 0;
  return {
    input,
    cacheRead: usage.prompt_tokens_details?.cached_tokens ?? 0,
    cacheWrite: usage.prompt_tokens_details?.cache_write_tokens ?? 0,
    // xAI leaves reasoning out of `completion_tokens`.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - input),
  };
}

/** Readable reasoning comes in fragments, and its signature is for the whole. */
function addDetail(details: ReasoningDetail[], detail: ReasoningDetail): void {
  const last = details.at(-1);
  const field = detail.type === "reasoning.text" ? "text" : detail.type === "reasoning.summary" ? "summary" : undefined;
  if (field && last?.type === detail.type && last.index === detail.index && !last.signature)
    Object.assign(last, detail, { [field]: (last[field] ?? "") + (detail[field] ?? "") });
  else details.push(detail);
}

export function readReply(reply: ReplyBuilder) {
  const calls = new Map<number | undefined, Part<ChatWire>>();
  /** One for all the thinking of this reply, kept on its first block. */
  const details: ReasoningDetail[] = [];
  let refused = false;

  function write(type: "text" | "thinking", text: string | null | undefined, wire?: ChatWire): void {
    if (!text) return;
    const last = reply.parts.at(-1);
    reply.write(last?.type === type ? last : reply.open(type, wire), text);
  }
  const content = splitThinkTags(write);

  function readThinking({ reasoning_content, reasoning, reasoning_details }: Delta): void {
    if (reasoning_content) write("thinking", reasoning_content, { api, isReasoningContent: true });
    else write("thinking", reasoning);
    if (!reasoning_details?.length) return;
    if (details.length === 0) {
      const first = reply.parts.find(({ type }) => type === "thinking");
      // They can come after the answer, and thinking at the end of a reply is never sent back.
      if (first) first.wire = { api, details };
      else reply.parts.unshift({ type: "thinking", text: "", name: "", wire: { api, details } });
    }
    for (const detail of reasoning_details) addDetail(details, detail);
  }

  function readCall({ index, id, function: called, extra_content }: CallDelta): void {
    let call = calls.get(index);
    // Some servers give no index, or the same one to every call.
    const isAnother = call?.name && called?.name && (index === undefined || (id && id !== call.wire?.callId));
    if (!call || isAnother) {
      content.flush();
      call = reply.open<ChatWire>("call");
      calls.set(index, call);
    }
    call.wire = { api, callId: call.wire?.callId || id, extraContent: extra_content ?? call.wire?.extraContent };
    reply.nameCall(call, called?.name);
    const json = called?.arguments;
    reply.write(call, json && typeof json === "object" ? JSON.stringify(json) : json);
  }

  function readDelta(delta: Delta): void {
    readThinking(delta);
    if (typeof delta.content === "string") content.push(delta.content);
    else
      for (const part of delta.content ?? []) {
        for (const thought of part.thinking ?? []) write("thinking", thought.text);
        write("text", part.text);
      }
    if (delta.refusal) refused = true;
    write("text", delta.refusal);
    for (const call of delta.tool_calls ?? []) readCall(call);
  }

  return ({ choices, usage }: Chunk): void => {
    if (usage) reply.usage = usageOf(usage);
    const choice = choices?.[0];
    if (choice?.delta) readDelta(choice.delta);
    const reason = choice?.finish_reason;
    if (!reason) return;
    content.flush();
    if (FAILED.test(reason)) throw new StreamFailure({ message: `The reply ended with "${reason}".` });
    reply.stopReason = refused ? "refusal" : reason;
  };
}
