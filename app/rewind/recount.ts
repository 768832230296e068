import type { EndBody } from "../contract/entries.ts";
import { replyOf } from "../contract/entries.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import type { RunRow } from "../store/runs.ts";
import type { Span } from "./turns.ts";

/** Brings the figures under a finished turn up to date. Returns the run that made the call. */
export function recount(core: Core, call: string, count: (span: Span) => Partial<EndBody>): RunRow | undefined {
  const entry = replyOf(call);
  const run = core.runs.get(core.entries.runOf(entry));
  if (!run) return undefined;
  const last = core.store
    .sql<{ id: number }>(
      "SELECT id FROM entries WHERE agent = ? AND id > ? AND run = ? AND kind = 'end' ORDER BY id DESC",
    )
    .get(run.agent, entry, run.id);
  if (!last) return run;
  const links = core.entries.walkBack(last.id, { after: run.base ?? 0 });
  const figures = JSON.stringify(count({ agent: getAgent(core, run.agent), runs: [run], links }));
  core.store.sql("UPDATE entries SET body = json_patch(body, ?) WHERE id = ?").run(figures, last.id);
  core.events.toChat(run.agent, () => ({ type: "amended", entry: core.entries.get<EndBody>(last.id) }));
  return run;
}
