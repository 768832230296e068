import type { ReplyBlock } from "../contract/entries.ts";
import { type StoredBody, type StoredEntry, shown } from "../store/entries.ts";
import { isOpen } from "../store/runs.ts";
import { estimateUnder } from "./active-branch.ts";
import { getAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { tokensOf } from "./size.ts";
import { announceContext } from "./window.ts";

interface KnownSize {
  /** The provider's own count for the request that ends with this entry. */
  tokens?: number;
  /** The model reads only as much of this entry as keeps the request within this. */
  maxTokens?: number | null;
}

/** Adds an entry to the end of an agent's active branch, as part of its open run if it has one. */
export function append(core: Core, agentId: string, body: StoredBody, known: KnownSize = {}): StoredEntry {
  const agent = getAgent(core, agentId);
  const run = isOpen(core.runs.get(agent.run)) ? agent.run : null;
  const before = core.entries.tokensAt(agent.head);
  const estimate = Math.max(0, Math.min(tokensOf(body), (known.maxTokens ?? Infinity) - before));
  const tokens = known.tokens ?? (body.kind === "context" ? estimateUnder(core, agent.head, body) : before + estimate);
  const entry = core.entries.insert(
    { agent: agentId, parent: agent.head, run, at: core.clock.now(), estimate, tokens },
    body,
  );
  core.agents.update(agentId, { head: entry.id });
  core.events.toChat(agentId, () => {
    const visible = shown(entry);
    return visible && { type: "entry", entry: visible };
  });
  // A summary only counts once the context that follows it is there.
  if (tokens !== before && body.kind !== "summary") announceContext(core, { ...agent, head: entry.id });
  return entry;
}

export function textOf(blocks: readonly ReplyBlock[]): string {
  return blocks.flatMap((block) => (block.type === "text" && block.text.trim() ? block.text.trim() : [])).join("\n\n");
}

/** Whether a reply gives a model anything to read back. Thinking alone does not. */
export function saysSomething(blocks: readonly ReplyBlock[]): boolean {
  return blocks.some((block) => block.type === "call" || (block.type === "text" && block.text.trim() !== ""));
}

/** Whether a reply gives a person anything to look at. */
export function showsSomething(blocks: readonly ReplyBlock[]): boolean {
  return blocks.some((block) => block.type === "call" || block.text.trim() !== "");
}
