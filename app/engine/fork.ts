import type { AgentRow } from "../store/agents.ts";
import type { RunRow } from "../store/runs.ts";
import { updateAgent } from "./agents.ts";
import type { Core } from "./core.ts";

/** All that tells one branch of an agent from another. */
export type Position = Pick<AgentRow, "head" | "run" | "model" | "thinking">;

export function positionBefore({ base, previous, model, thinking }: RunRow): Position {
  return { head: base, run: previous, model, thinking };
}

/** Moves an idle agent to another branch, at the same cost whatever its length. What it leaves stays stored. */
export function forkTo(core: Core, agent: string, { head, run, model, thinking }: Position): void {
  updateAgent(core, agent, { head, run: ownRun(core, agent, run), model: model ?? undefined, thinking });
  core.events.toChat(agent, () => ({ type: "forked" }));
  for (const onForked of core.features.all("onForked")) onForked(agent);
}

/** An agent's newest run is always its own, so that one agent's Retry cannot reopen another's: it gets a closed copy. */
function ownRun(core: Core, agent: string, id: number | null): number | null {
  const run = core.runs.get(id);
  if (!run || run.agent === agent) return id;
  const copy = core.runs.insert({ id: agent, ...positionBefore(run) }, run, null);
  core.runs.update(copy.id, { state: "done" });
  return copy.id;
}

/** Starts a new agent from a position in another's conversation. They share the entries up to there. */
export function branchOff(core: Core, agent: string, position: Position): void {
  core.store.sql("INSERT INTO branches VALUES (?, ?, ?)").run(agent, position.head, position.run);
  forkTo(core, agent, position);
}

/** Call before deleting an agent: the runs that its branches share with it become theirs, instead of going with it. */
export function bequeathRuns({ store: { sql } }: Core, leaving: string): void {
  // Their inputs are not kept, so they cannot be retried.
  const bequeath = sql(`
    WITH RECURSIVE shared (id) AS (VALUES (@run) UNION ALL SELECT previous FROM shared JOIN runs USING (id))
    UPDATE runs SET agent = @agent, state = 'done' WHERE id IN shared AND agent = @leaving`);
  for (const heir of sql<object>("SELECT * FROM branches WHERE agent != ?").all(leaving))
    bequeath.run({ ...heir, leaving });
}

/** The same for a deleted agent's entries from `first` to `last`. There may be too many to hand on at once. */
export function bequeathEntries({ store: { sql }, entries }: Core, leaving: string, first: number, last: number): void {
  const heirs = sql<{ agent: string; entry: number }>("SELECT agent, entry FROM branches WHERE entry >= ?").all(first);
  for (const { agent, entry } of heirs) {
    const shared = entries.walkBack(entries.newestThrough(entry, last), { after: first - 1 });
    for (const { id } of shared) sql("UPDATE entries SET agent = ? WHERE id = ? AND agent = ?").run(agent, id, leaving);
  }
}
