import { setImmediate as nextTick } from "node:timers/promises";
import type { OutsideText } from "../contract/memory.ts";
import { activeBranch } from "../engine/active-branch.ts";
import type { Core } from "../engine/core.ts";
import { isMcp } from "../roles/tools.ts";
import type { AgentRow } from "../store/agents.ts";
import { coneOf } from "../store/agents.ts";
import type { StoredEntry } from "../store/entries.ts";

/** Whether an entry lets a stranger's words into the conversation. */
export function outsideTextIn(entry: StoredEntry): OutsideText | undefined {
  if (entry.kind === "lick" && entry.lick.channel === "webhook") return "webhook";
  if (entry.kind === "lick" && entry.lick.channel === "sprinkle") return "sprinkle";
  if (entry.kind !== "assistant") return undefined;
  if (entry.blocks.some((block) => block.type === "call" && isMcp(block.name))) return "mcp";
  const fetches = entry.blocks.some(
    (block) => block.type === "call" && (block.name === "web_fetch" || reachesNetwork(block.input)),
  );
  return fetches ? "page" : undefined;
}

function reachesNetwork(input: unknown): boolean {
  const { network, unsandboxed } = Object(input);
  return network === true || unsandboxed === true;
}

/**
 * The outside text that may have shaped a reply. Whatever the model has read can live on in its own words and in
 * summaries, so neither the end of a run nor a compaction clears it: only a rewind does. A cone and its scoops
 * pass words to each other, so what one of them has read counts for all.
 */
export async function outsideTextBefore(core: Core, agent: AgentRow, reply: number): Promise<OutsideText | undefined> {
  const cone = coneOf(agent);
  for (const member of [cone, ...core.agents.scoopIds(cone)]) {
    const found = outsideTextOn(core, core.agents.get(member)?.head ?? null, reply);
    if (found) return found;
    await nextTick();
  }
  return undefined;
}

/** A fetch that the reply itself asks for has not fed it. */
function outsideTextOn(core: Core, head: number | null, reply: number): OutsideText | undefined {
  const { summary, links } = activeBranch(core, head);
  return (
    summary?.fedBy ??
    links
      .values()
      .filter(({ id, kind }) => id !== reply && kind !== "result")
      .map(({ id }) => outsideTextIn(core.entries.get(id)))
      .find(Boolean)
  );
}
