import type { Failure } from "../contract/entries.ts";
import { amountInWords, type Raise } from "../contract/usage.ts";
import type { Core } from "../engine/core.ts";
import { describeQueue } from "../engine/queue.ts";
import type { Ending } from "../engine/runs.ts";
import { agendaAt } from "../memory/agenda.ts";
import type { StoredReply } from "../store/entries.ts";
import type { RunRow } from "../store/runs.ts";
import type { Shortfall } from "./admission.ts";
import { FREE, HIGHEST_RATES, type Price } from "./prices.ts";

/** The whole list is on the screen anyway. */
const TODOS_NAMED = 5;

/** Nothing, unless the price is an assumption. */
export function chargedAtHighest(model: string, { rates, known }: Price): string | undefined {
  const { input, output } = rates;
  if (known || rates === FREE) return undefined;
  return `The price of ${model} is unknown, so budgets charge it at the catalog's highest${rates === HIGHEST_RATES ? "" : " for its line"}: $${input} for a million input tokens and $${output} for a million output. Give it its real price in Settings, under Budgets.`;
}

export function shortfallInWords({ scope, measure, limit, spent }: Shortfall): string {
  const amounts = `${amountInWords(measure, spent[measure])} of ${amountInWords(measure, limit)} spent`;
  return `${scope.name} (${amounts}${spent[measure] < limit ? ", and the rest is too little for the next request" : ""})`;
}

/** `priceNote` says that the price charged was an assumption. */
export function overBudget(core: Core, run: RunRow, shortfall: Shortfall, priceNote?: string): Ending {
  const { measure } = shortfall;
  const queued = describeQueue(core, run.agent).length;
  const failure: Failure = {
    reason: `budget-${measure}`,
    message: `Stopped at ${shortfallInWords(shortfall)}.`,
    detail: [
      `Still to do: ${whatRemains(core, run)}${queued > 0 ? `, then the queued messages (${queued})` : ""}.`,
      ...(priceNote && measure === "usd" ? [priceNote] : []),
    ].join("\n"),
    remedy: "raise",
    raise: raiseFor(shortfall),
  };
  // A follow-up would fail in turn, or bury the unfinished run before it could be raised.
  // Anything else that is queued is held back by the budget itself.
  return { outcome: "failed", failure, needsUser: queued > 0 && run.origin === "user" };
}

/** As much again as was set, and at least enough for the request that was refused. */
export function raiseFor({ scope, measure, limit, spent, needed }: Shortfall): Raise {
  const from = scope.budget[measure] ?? 0;
  const least = Math.max(limit + from, spent[measure] + (measure === "ms" ? from || 60_000 : needed));
  const step = 10 ** (Math.floor(Math.log10(least)) - 2);
  return {
    scope: scope.id,
    daily: scope.daily,
    measure,
    from,
    to: Number((Math.ceil(least / step - 1e-9) * step).toPrecision(4)),
  };
}

function whatRemains(core: Core, run: RunRow): string {
  const todos = agendaAt(core, core.agents.get(run.agent)?.head ?? null).todos.filter(
    ({ status }) => status !== "completed",
  );
  const named = todos.slice(0, TODOS_NAMED).map(({ text }) => text);
  if (todos.length > TODOS_NAMED) named.push(`${todos.length - TODOS_NAMED} more`);
  if (named.length > 0) return named.join("; ");
  if (run.reply === null) return "all of this turn";
  const { blocks } = core.entries.get<StoredReply>(run.reply);
  const tools = new Set(blocks.flatMap((block) => (block.type === "call" ? block.name : [])));
  return tools.size > 0 ? `read the results of ${[...tools].join(", ")} and finish the turn` : "finish the turn";
}
