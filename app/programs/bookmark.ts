import { getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { forkTo } from "../engine/fork.ts";
import { NOT_RUN } from "../engine/results.ts";
import type { RunRow } from "../store/runs.ts";
import type { Bookmark } from "./program-rows.ts";

/** Call it just before the program's result is stored. */
export function bookmarkAt(core: Core, agent: string): Bookmark {
  return { head: getAgent(core, agent).head, calls: core.calls.open(agent) };
}

/**
 * Takes back the result of a program that Stop or a budget cut short, and opens its call again, so that Retry or a
 * raise finishes it without the model's help. If anything has happened since, the result stays, and says how to go on.
 */
export function returnTo(core: Core, run: RunRow, { head, calls }: Bookmark): void {
  const agent = getAgent(core, run.agent);
  if (head === null || run.reply !== calls[0]?.entry || core.entries.newestThrough(agent.head, head) !== head) return;
  const since = core.entries.walkBack(agent.head, { after: head }).slice(0, -1);
  const isIdle = since.every(({ id }) => {
    const entry = core.entries.get(id);
    return entry.kind === "result" ? entry.text === NOT_RUN.text : entry.kind === "end" || entry.kind === "notice";
  });
  if (!isIdle) return;
  forkTo(core, agent.id, { ...agent, head });
  for (const call of calls) core.calls.insert(call);
}
