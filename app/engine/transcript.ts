import type { ReplyBlock } from "../contract/entries.ts";
import { type StoredBody, type StoredEntry, shown } from "../store/entries.ts";
import { isOpen } from "../store/runs.ts";
import { getAgent } from "./agents.ts";
import type { Core } from "./core.ts";

/** Adds an entry to the end of an agent's active branch, as part of its open run if it has one. */
export function append(core: Core, agentId: string, body: StoredBody): StoredEntry {
  const agent = getAgent(core, agentId);
  const run = isOpen(core.runs.get(agent.run)) ? agent.run : null;
  const entry = core.entries.insert(agentId, agent.head, run, core.clock.now(), body);
  core.agents.update(agentId, { head: entry.id });
  core.events.toChat(agentId, () => {
    const visible = shown(entry);
    return visible && { type: "entry", entry: visible };
  });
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
