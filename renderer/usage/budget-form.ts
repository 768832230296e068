import type { CallInput } from "../../app/contract/calls.ts";
import { MINUTE_MS } from "../../app/contract/durations.ts";
import { type Budget, type BudgetsState, MEASURES, type Measure, type Rates } from "../../app/contract/usage.ts";

// The Budgets section holds what was typed, and turns it into numbers only when it is saved.

export const BUDGET_FIELDS: Record<Measure, string> = {
  usd: "Dollars",
  tokens: "Tokens",
  turns: "Model calls",
  ms: "Minutes",
};
export const PRICE_FIELDS: Record<keyof Rates, string> = {
  input: "Input",
  output: "Output",
  cacheRead: "Cache read",
  cacheWrite: "Cache write",
};
export const SCOPES = {
  day: { title: "Each day", hint: "Everything, until local midnight" },
  run: { title: "Each task", hint: "One message or lick, with all that it sets going" },
  licksPerDay: { title: "All licks, each day", hint: "Schedules, watches and webhooks together" },
};

export type Typed = Partial<Record<string, string>>;

export interface BudgetForm {
  scopes: Record<string, Typed>;
  licks: Record<string, Typed>;
  prices: Record<string, Typed>;
}

function mapValues<From, To>(record: Record<string, From>, change: (value: From, key: string) => To) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

function typedFrom(amounts: Partial<Record<string, number | null>>): Typed {
  return mapValues(amounts, (amount, field) =>
    typeof amount === "number"
      ? (field === "ms" ? amount / MINUTE_MS : amount).toLocaleString("en", { maximumFractionDigits: 10 })
      : "",
  );
}

export function formOf({ budgets: { licks, ...scopes }, prices }: BudgetsState): BudgetForm {
  return {
    scopes: mapValues<Budget, Typed>(scopes, typedFrom),
    licks: mapValues(licks, typedFrom),
    prices: Object.fromEntries(prices.map(({ model, rates }) => [model, typedFrom(rates ?? {})])),
  };
}

/** A comma only ever groups thousands: "1,5" is refused, not read as 15. */
function numberIn(typed: string | undefined, where: string): number | undefined {
  const text = typed?.trim().replace(/^\$\s*/, "");
  if (!text) return undefined;
  if (!/^(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.))(\.\d+)?$/.test(text))
    throw new Error(`${where}: write a number such as 20 or 2.50, or leave it empty.`);
  return Number(text.replaceAll(",", ""));
}

function budgetIn(typed: Typed = {}, title: string): Budget {
  const budget: Budget = {};
  for (const measure of MEASURES) {
    const where = `${title}, ${BUDGET_FIELDS[measure].toLowerCase()}`;
    const amount = numberIn(typed[measure], where);
    if (amount === undefined) continue;
    if (/tokens|turns/.test(measure) && !Number.isInteger(amount)) throw new Error(`${where}: write a whole number.`);
    budget[measure] = measure === "ms" ? Math.round(amount * MINUTE_MS) : amount;
  }
  return budget;
}

function ratesIn(typed: Typed, model: string) {
  const { input, output, ...cache } = mapValues(PRICE_FIELDS, (label, field) =>
    numberIn(typed[field], `${model}, ${label.toLowerCase()}`),
  );
  if (input !== undefined && output !== undefined) return { input, output, ...cache };
  if (Object.values(typed).every((text) => !text?.trim())) return null;
  throw new Error(`${model}: a price needs both input and output.`);
}

/** Throws a sentence that names the first field that is wrong. An emptied field takes its default away too. */
export function settingsIn({ scopes, licks, prices }: BudgetForm): CallInput<"budgets.save"> {
  const none = { usd: null, tokens: null, turns: null, ms: null };
  return {
    budgets: {
      ...mapValues(SCOPES, ({ title }, scope) => ({ ...none, ...budgetIn(scopes[scope], title) })),
      licks: mapValues(licks, budgetIn),
    },
    prices: mapValues(prices, ratesIn),
  };
}
