import type { SummaryBody } from "../contract/entries.ts";
import { getAgent } from "../engine/agents.ts";
import { currentContext } from "../engine/briefing.ts";
import type { Core } from "../engine/core.ts";
import { append } from "../engine/transcript.ts";
import { isOpen } from "../store/runs.ts";
import { type CompactionPlan, planCompaction, stillApplies } from "./compaction-plan.ts";
import { summarise } from "./summarise.ts";

export type Compactor = ReturnType<typeof createCompactor>;

/**
 * Runs at most one compaction for each agent. Its summary is written in the background and lands
 * only while no request is in flight, since a reply's reasoning is bound to what came before it.
 */
export function createCompactor(core: Core, onLanded: (agent: string) => void) {
  const { sql, commit } = core.store;
  const writing = new Map<string, { abort: AbortController; done: Promise<void> }>();

  function rowOf(agent: string) {
    const row = core.store.cached("compactions.agent", agent, () =>
      sql<{ plan: string; summary: string | null }>("SELECT * FROM compactions WHERE agent = ?").get(agent),
    );
    return (
      row && {
        plan: JSON.parse(row.plan) as CompactionPlan,
        summary: JSON.parse(row.summary ?? "null") as SummaryBody | null,
      }
    );
  }

  const forget = (agent: string) => sql("DELETE FROM compactions WHERE agent = ?").run(agent);
  const announce = (agent: string) => core.events.toChat(agent, () => ({ type: "compacting", on: writing.has(agent) }));

  async function write(agent: string, plan: CompactionPlan, signal: AbortSignal) {
    const { model } = getAgent(core, agent);
    const run = core.runs.latest(agent);
    if (!run || !model) return void (await commit(() => forget(agent)));
    await commit(
      () =>
        signal.aborted ||
        sql("INSERT OR IGNORE INTO compactions (agent, plan) VALUES (?, ?)").run(agent, JSON.stringify(plan)),
    );
    const summary = await summarise(core, { run, model, plan, signal });
    await commit(
      () =>
        signal.aborted || sql("UPDATE compactions SET summary = ? WHERE agent = ?").run(JSON.stringify(summary), agent),
    );
    await land(agent, "if idle");
  }

  function startWriting(agent: string, plan: CompactionPlan): Promise<void> {
    const abort = new AbortController();
    const done = write(agent, plan, abort.signal).finally(() => {
      writing.delete(agent);
      announce(agent);
    });
    done.catch((error) => abort.signal.aborted || core.log(`${agent}: a compaction failed.`, error));
    writing.set(agent, { abort, done });
    announce(agent);
    return done;
  }

  /** Appends a finished summary, if the branch is still the one it was written for. True if it did. */
  async function land(agent: string, when: "if idle" | "between rounds"): Promise<boolean> {
    if (!rowOf(agent)?.summary) return false;
    const context = await currentContext(core, getAgent(core, agent));
    return commit(() => {
      const row = rowOf(agent);
      if (!row?.summary || (when === "if idle" && isOpen(core.runs.latest(agent)))) return false;
      forget(agent);
      if (!stillApplies(core, getAgent(core, agent), row.plan)) return false;
      append(core, agent, row.summary);
      append(core, agent, context);
      onLanded(agent);
      return true;
    });
  }

  return {
    land,
    isWriting: (agent: string) => writing.has(agent),

    /** Resolves when a summary is written, joining one under way. Nothing, if no cut would help. */
    start(agent: string, limit: number): Promise<void> | undefined {
      const running = writing.get(agent);
      if (running) return running.done;
      const row = rowOf(agent);
      if (row?.summary) return Promise.resolve();
      const current = getAgent(core, agent);
      if (row && stillApplies(core, current, row.plan)) return startWriting(agent, row.plan);
      if (row) forget(agent);
      const plan = planCompaction(core, current, limit);
      return plan && startWriting(agent, plan);
    },

    /** Within Stop's transaction. A summary that is already paid for still lands. */
    cancel(agent: string) {
      sql("DELETE FROM compactions WHERE agent = ? AND summary IS NULL").run(agent);
      core.store.afterCommit(() => writing.get(agent)?.abort.abort());
    },

    /** Carries on with what the last host had begun. */
    resume() {
      for (const { agent } of sql<{ agent: string }>("SELECT agent FROM compactions").all()) {
        const row = rowOf(agent);
        if (row?.summary) land(agent, "if idle").catch((error) => core.log("A summary could not land.", error));
        else if (row) void startWriting(agent, row.plan);
      }
    },

    async close() {
      for (const { abort } of writing.values()) abort.abort();
      await Promise.allSettled([...writing.values()].map(({ done }) => done));
    },
  };
}
