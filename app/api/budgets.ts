import { isDeepStrictEqual } from "node:util";
import { planRaise } from "../budgets/raise.ts";
import { budgetsState, costReport, usageReport, withUse } from "../budgets/reports.ts";
import { findOpenAgent } from "../cones/cones.ts";
import { ParlorError } from "../contract/errors.ts";
import { MEASURES } from "../contract/usage.ts";
import { reopenRun } from "../engine/runs.ts";
import type { InputRow } from "../store/inputs.ts";
import type { HandlersOf, Services } from "./handlers.ts";

/** Each rewrites settings.json. */
const MAX_PRICES_CHANGED = 100;

const differs = (before: unknown, after: unknown) => !isDeepStrictEqual(before ?? null, after ?? null);

export function budgetHandlers({ core, budgets, providers }: Services): HandlersOf<"usage" | "budgets"> {
  const { accounts, reservations, settings } = budgets;

  /** Value by value, so that the comments around the others stay. */
  async function change(path: string[], before: unknown, after: unknown) {
    if (differs(before, after)) await settings.set(path, after);
  }

  return {
    "usage.cost": ({ all }) => costReport(core, all),
    "usage.report": ({ days }) => usageReport(core, days),

    async "usage.models"() {
      const { models, problems } = await providers.models();
      return { models: await withUse(core, accounts, models), problems };
    },

    "budgets.read": () => budgetsState(core, accounts),

    async "budgets.save"({ budgets: after, prices }) {
      const { budgets: before, models } = settings.current();
      const repriced = Object.entries(prices).filter(([model, rates]) => differs(models[model]?.usdPerMillion, rates));
      if (repriced.length > MAX_PRICES_CHANGED)
        throw new ParlorError("refused", `Change at most ${MAX_PRICES_CHANGED} prices at once, or edit settings.json.`);
      for (const [model, rates] of repriced) await settings.set(["models", model, "usdPerMillion"], rates ?? undefined);
      for (const scope of ["run", "day", "licksPerDay"] as const)
        for (const measure of MEASURES)
          await change(["budgets", scope, measure], before[scope][measure], after[scope][measure]);
      await change(["budgets", "licks"], before.licks, after.licks);
    },

    "budgets.offer"({ to }) {
      const { raise, stopped } = planRaise(core, accounts, reservations, findOpenAgent(core, to));
      return { raise, others: stopped.length - 1 };
    },

    "budgets.raise": ({ to }) =>
      core.store.transaction(() => {
        const agent = findOpenAgent(core, to);
        const { raise, stopped } = planRaise(core, accounts, reservations, agent);
        if (raise) accounts.ledger.raise(raise);
        const runs = stopped.map(({ id }) => reopenRun(core, id));
        const [input] = runs.flatMap((run) => (run.agent === agent.id ? core.inputs.placedIn(run.id) : []));
        core.store.afterCommit(budgets.onBudgetChanged);
        return { input: (input as InputRow).id, agent: agent.id, raise, others: stopped.length - 1 };
      }),
  };
}
