import type { ContextUse } from "../contract/events.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Core } from "./core.ts";

const UNKNOWN_ANSWER_TOKENS = 8_192;
/** The answer and the buffer together take at most this share of a window: less of a small one, more of a large. */
const RESERVED_SHARE = { least: 0.2, most: 0.4, mostFromTokens: 32_000 };
/** The estimate may be this far out, so an answer is capped to what is surely left. */
const ESTIMATE_MARGIN = 1.1;
const MIN_ANSWER_TOKENS = 256;

export interface Window {
  /** All that the model can hold; Infinity if unknown. */
  size: number;
  answerTokens: number;
  /** The largest request that leaves room for an answer. */
  usable: number;
  /** Where a conversation is compacted; Infinity if never. */
  limit: number;
}

export function windowOf(core: Core, model: string): Window {
  const { contextWindow, maxOutput: answerTokens = UNKNOWN_ANSWER_TOKENS } = core.models.limitsOf(model);
  const { at, buffer } = core.settings().compact;
  const learned = core.facts.get("windows")?.[model];
  // A window that the user has since set otherwise is no longer the one that the provider corrected.
  const size = (learned?.insteadOf === (contextWindow ?? null) ? learned.size : contextWindow) ?? Infinity;
  const { least, most, mostFromTokens } = RESERVED_SHARE;
  const share = Math.min(most, Math.max(least, (most * size) / mostFromTokens));
  const usable = Math.floor(size - Math.min(answerTokens + buffer, size * share));
  return { size, answerTokens, usable, limit: at === 0 ? Infinity : Math.min(at ?? Infinity, usable) };
}

/** Remembers the window that a provider named in refusing a request. */
export function learnWindow(core: Core, model: string, size: number): void {
  const insteadOf = core.models.limitsOf(model).contextWindow ?? null;
  core.facts.set("windows", { ...core.facts.get("windows"), [model]: { size, insteadOf } });
}

/** One round's results together may take this many tokens; nothing, if there is no limit. */
export function roomForResults({ usable, limit }: Window): number | undefined {
  const tokens = Math.min(usable, limit) / 4;
  return Number.isFinite(tokens) ? Math.floor(tokens) : undefined;
}

/** Many servers count the answer's ceiling against the window. Nothing, if the model's own ceiling fits. */
export function answerCap({ size, answerTokens }: Window, inputTokens: number): number | undefined {
  const left = Math.floor(size - inputTokens * ESTIMATE_MARGIN);
  return left < answerTokens ? Math.max(MIN_ANSWER_TOKENS, left) : undefined;
}

export function describeContext(core: Core, { head, model }: AgentRow): ContextUse {
  const window = model === null ? undefined : windowOf(core, model);
  const limit = window && Math.min(window.limit, window.usable);
  return { tokens: core.entries.tokensAt(head), limit: Number.isFinite(limit) ? (limit as number) : null };
}

export function announceContext(core: Core, agent: AgentRow): void {
  core.events.toChat(agent.id, () => ({ type: "context", context: describeContext(core, agent) }));
}
