import * as z from "zod";
import { call, to, word } from "./call.ts";
import type { Model, ModelList } from "./providers.ts";
import type { BudgetsState, CostReport, ModelUse, RaiseOffer, UsageReport } from "./usage.ts";

const MAX_REPORT_DAYS = 366;

const amount = z.number().nonnegative();
const whole = z.int().nonnegative();
const budget = z.strictObject({
  usd: amount.nullish(),
  tokens: whole.nullish(),
  turns: whole.nullish(),
  ms: whole.nullish(),
});

/** As in settings.json, where null takes a default away. */
export const budgetsSchema = z.strictObject({
  run: budget.default({}),
  day: budget.extend({ usd: amount.nullable().default(50) }).prefault({}),
  licksPerDay: budget.extend({ usd: amount.nullable().default(5), turns: whole.nullable().default(2000) }).prefault({}),
  licks: z.record(z.string().trim().toLowerCase(), budget).default({}),
});

export const ratesSchema = z.strictObject({
  input: amount,
  output: amount,
  cacheRead: amount.optional(),
  cacheWrite: amount.optional(),
});

export const budgetCalls = {
  /** `all` adds archived and dropped agents. */
  "usage.cost": call({ all: z.boolean().default(false) }).returns<CostReport>(),
  "usage.report": call({ days: z.int().min(1).max(MAX_REPORT_DAYS) }).returns<UsageReport>(),
  /** As `models.list`, with each one's price and measured speed. */
  "usage.models": call({}).returns<Omit<ModelList, "models"> & { models: (Model & ModelUse)[] }>(),

  "budgets.read": call({}).returns<BudgetsState>(),
  /** Writes to settings.json whatever differs. A null price leaves its model to the catalog. */
  "budgets.save": call({
    budgets: budgetsSchema,
    prices: z.record(word, ratesSchema.nullable()).default({}),
  }).returns(),
  /** What `budgets.raise` would do now. */
  "budgets.offer": call({ to }).returns<RaiseOffer>(),
  /** Raises the budget that ended the last run, and reopens every run that it stopped. */
  "budgets.raise": call({ to }).returns<RaiseOffer & { input: number; agent: string }>(),
};
