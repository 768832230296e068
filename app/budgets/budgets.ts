import type { Provider } from "../contract/providers.ts";
import type { Feature } from "../engine/core.ts";
import type { Engine } from "../engine/engine.ts";
import type { SettingsFile } from "../settings/schema.ts";
import { openAccounts } from "./accounts.ts";
import { createDeadlines } from "./deadlines.ts";
import { holdWork } from "./held-work.ts";
import { trackLostRequests } from "./lost-requests.ts";
import { meterRequests } from "./meter.ts";
import { createPrices } from "./prices.ts";
import { createReservations } from "./reservations.ts";
import { runawayChecks } from "./runaway.ts";

export type Budgeting = ReturnType<typeof openBudgets>;

/** Prices every request, and stops work at its budgets. Its features go last, so that only a request which really leaves is charged. */
export function openBudgets({ core, save }: Engine, settings: SettingsFile, providers: () => Provider[]) {
  const accounts = openAccounts(core, createPrices(core, providers));
  const { stopwatch } = accounts;
  const reservations = createReservations(core, accounts);
  const lost = trackLostRequests(core, accounts, save);
  const deadlines = createDeadlines(core, accounts);
  const held = holdWork(core, accounts, save);

  function updateParked(agent: string) {
    const parked = core.waits.parking(agent).length > 0;
    stopwatch.setParked(agent, parked);
    if (parked) deadlines.clear(agent);
    else if (core.runs.latest(agent)?.state === "running") deadlines.watch(agent);
  }

  function onBudgetChanged(): Promise<void> {
    reservations.wakeWaiting();
    for (const { agent } of core.runs.open()) updateParked(agent);
    return held.reconsider();
  }
  settings.onChange(onBudgetChanged);
  core.events.onHost((event) => event.type === "asked" && updateParked(event.pending.agent));

  const metering: Feature = {
    aroundRequest: meterRequests({
      core,
      save,
      accounts,
      reservations,
      lost,
      onWork({ run }, { scopes, timed }) {
        stopwatch.start(run.agent, scopes);
        if (timed) deadlines.watch(run.agent);
      },
    }),
    holdsBack: held.holdsBack,
    onPlaced: held.onLeftQueue,
    onWithdrawn: held.onLeftQueue,
    beforeEffect({ run }) {
      if (deadlines.hasPassed(run.agent)) throw new Error("Not run: the budget of time is spent.");
    },
    onSettled: ({ agent }) => core.store.afterCommit(() => updateParked(agent)),
    onRunEnded(run) {
      stopwatch.stop(run.agent);
      stopwatch.save();
      deadlines.clear(run.agent);
      lost.stopResting(run.id);
      held.onRunEnded(run);
    },
  };

  return {
    accounts,
    reservations,
    settings,
    features: [runawayChecks(core, accounts.ledger), metering],
    onBudgetChanged,

    /** Just before the engine resumes. */
    async resume() {
      await lost.chargeAll();
      void held.reconsider();
    },

    /** Just before the engine closes. The requests that it cuts off then charge themselves. */
    close() {
      deadlines.close();
      held.close();
      save(() => {
        stopwatch.save();
        for (const { id } of core.runs.open()) lost.rest(id);
      }).catch((error) => core.log("The last spending could not be recorded.", error));
    },
  };
}
