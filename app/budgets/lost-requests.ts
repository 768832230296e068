import type { Core } from "../engine/core.ts";
import type { Step } from "../engine/step.ts";
import type { RunRow } from "../store/runs.ts";
import type { Accounts, Bill } from "./accounts.ts";
import { RESERVED_OUTPUT_TOKENS } from "./admission.ts";

export type LostRequests = ReturnType<typeof trackLostRequests>;

/** For a request whose reply never came: what was reserved for it. */
export function estimateFor(run: RunRow, model: string, input: number, ceiling = Infinity): Bill {
  const usage = { input, cacheRead: 0, cacheWrite: 0, output: Math.min(ceiling, RESERVED_OUTPUT_TOKENS) };
  return { agent: run.agent, run: run.id, root: run.root, origin: run.origin, model, usage, estimated: true };
}

/**
 * Lets the next start charge the requests that a crash cut off, at no cost to an ordinary round: a run
 * with nothing else to wait for is taken to have a request out, and only the exceptions are written down.
 */
export function trackLostRequests(core: Core, accounts: Accounts, save: Step["save"]) {
  const { sql } = core.store;
  const resting = new Set<number>();

  function lostRounds(): Bill[] {
    return core.runs.open().flatMap((run) => {
      const agent = core.agents.get(run.agent);
      const waitsForOther = core.calls.open(run.agent).length > 0 || core.waits.parking(run.agent).length > 0;
      if (!agent?.model || waitsForOther || sql("SELECT 1 FROM resting_runs WHERE run = ?").get(run.id)) return [];
      return estimateFor(
        run,
        agent.model,
        core.entries.tokensAt(agent.head),
        core.models.limitsOf(agent.model).maxOutput,
      );
    });
  }

  return {
    isResting: (run: number) => resting.has(run),

    // These four are part of a transaction.
    rest(run: number) {
      sql(
        `INSERT OR IGNORE INTO resting_runs SELECT id FROM runs WHERE id = ? AND state IN ('running', 'stopping')`,
      ).run(run);
      core.store.afterCommit(() => resting.add(run));
    },
    stopResting(run: number) {
      sql("DELETE FROM resting_runs WHERE run = ?").run(run);
      core.store.afterCommit(() => resting.delete(run));
    },
    openSideRequest: (estimate: Bill) =>
      Number(sql("INSERT INTO side_requests (estimate) VALUES (?)").run(JSON.stringify(estimate)).lastInsertRowid),
    closeSideRequest: (id: number) => void sql("DELETE FROM side_requests WHERE id = ?").run(id),

    /** At start-up, just before the runs resume, whose transaction it shares. */
    async chargeAll() {
      const sides = sql<{ estimate: string }>("SELECT estimate FROM side_requests").all();
      const bills = [...lostRounds(), ...sides.map(({ estimate }): Bill => JSON.parse(estimate))];
      if (!bills.every(({ model }) => accounts.prices.canTell(model))) await accounts.prices.load();
      save(() => {
        for (const bill of bills) accounts.charge(bill);
        sql("DELETE FROM side_requests").run();
        sql("DELETE FROM resting_runs").run();
      }).catch((error) => core.log("The requests lost in a crash could not be charged.", error));
    },
  };
}
