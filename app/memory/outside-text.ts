import type { OutsideText } from "../contract/memory.ts";
import { activeBranch } from "../engine/active-branch.ts";
import type { Core } from "../engine/core.ts";
import type { StoredEntry } from "../store/entries.ts";

/** Whether an entry lets a stranger's words into the conversation. */
export function outsideTextIn(entry: StoredEntry): OutsideText | undefined {
  if (entry.kind === "lick" && entry.lick.channel === "webhook") return "webhook";
  if (entry.kind !== "assistant") return undefined;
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
 * summaries, so neither the end of a run nor a compaction clears it: only a rewind does.
 */
export function outsideTextBefore(core: Core, reply: number): OutsideText | undefined {
  const { summary, links } = activeBranch(core, reply);
  return (
    summary?.fedBy ??
    links
      .values()
      .filter(({ id, kind }) => id !== reply && kind !== "result")
      .map(({ id }) => outsideTextIn(core.entries.get(id)))
      .find(Boolean)
  );
}
