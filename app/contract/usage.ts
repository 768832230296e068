import { counted } from "./wording.ts";

export const MEASURES = ["usd", "tokens", "turns", "ms"] as const;
export type Measure = (typeof MEASURES)[number];

/** A measure that is absent or null has no limit. `turns` are model calls. */
export type Budget = Partial<Record<Measure, number | null>>;
export type Amounts = Record<Measure, number>;

export interface Budgets {
  run: Budget;
  day: Budget;
  licksPerDay: Budget;
  licks: Record<string, Budget>;
}

/** A higher limit for one measure of one budget. */
export interface Raise {
  scope: string;
  /** It lasts only for the day that it was reached on. */
  daily: boolean;
  measure: Measure;
  /** The limit as it is set. Setting another undoes the raise. */
  from: number;
  to: number;
}

/** What "Raise and continue" does. */
export interface RaiseOffer {
  /** Null if the budget has room by now. */
  raise: Raise | null;
  /** How many other agents the same limit has stopped. They go on too. */
  others: number;
}

/** US dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** `usd` leaves out the `unpriced` requests, so with any of those it is only a floor. */
export interface Cost {
  usd: number;
  /** What budgets were charged for those, at an assumed price. */
  assumedUsd: number;
  requests: number;
  unpriced: number;
}

/** Of one request. `usd` is null if its price is unknown. */
export type Charge = { usd: number | null } & Pick<Cost, "assumedUsd">;

export interface Spend extends Cost {
  /** Whole prompts, cache reads and writes included. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
}

export interface NamedSpend extends Spend {
  id: string;
  name: string;
}

export interface AgentCost extends Omit<NamedSpend, "usd"> {
  /** `cone`, or the kind that another agent's id begins with, such as `scoop`. */
  source: string;
  state: "live" | "archived" | "dropped";
  /** Null if the price of any of its requests is unknown. */
  usd: number | null;
  pricedUsd: number;
}

export interface CostReport {
  /** Of the requests that have a price; null if there were requests and none has. */
  totalUsd: number | null;
  unpriced: number;
  agents: AgentCost[];
}

export interface UsageReport {
  /** Oldest first, ending today. A day is `YYYY-MM-DD` in the host's local time. */
  days: (Spend & { day: string })[];
  total: Spend;
  cones: NamedSpend[];
  models: NamedSpend[];
  /** By what began the work: `user`, or a lick source such as `cron:brief`. */
  origins: NamedSpend[];
}

export interface BudgetsState {
  budgets: Budgets;
  /** Today's budgets with any raise, and what counts against them. */
  today: { name: string; limits: Budget; spent: Amounts }[];
  /** Models in use that have no price, or one from the settings. Budgets charge the former at `assumed`. */
  prices: { model: string; rates: Partial<Rates> | null; assumed?: Rates }[];
}

export interface ModelUse {
  /** For a short prompt; null when unknown. */
  usdPerMillion: Rates | null;
  /** Output tokens over whole requests, lately; null until it has been used. */
  tokensPerSecond: number | null;
}

export function dollars(usd: number): string {
  const digits = usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 2 } : {};
  const text = usd.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
  return text.replace(/\.\d$/, "$&0");
}

/** What counts against budgets. */
export const chargedUsd = ({ usd, assumedUsd }: Cost) => usd + assumedUsd;

/** An unknown price never reads as zero, nor an assumed one as a fact. */
export function costInWords(cost: Cost): string {
  const { usd, assumedUsd, requests, unpriced } = cost;
  if (assumedUsd > 0) return `est. ${dollars(chargedUsd(cost))}`;
  if (unpriced === 0) return dollars(usd);
  return unpriced === requests || usd === 0 ? "unknown" : `${dollars(usd)} + unknown`;
}

/** Explains an "est." or an "unknown". */
export function unpricedInWords({ unpriced, assumedUsd }: Pick<Cost, "unpriced" | "assumedUsd">): string {
  const estimate = ` Budgets count an estimate of ${dollars(assumedUsd)} for that, at the highest listed price that could apply.`;
  return `${counted(unpriced, "request")} went to a model whose price is unknown.${assumedUsd > 0 ? estimate : ""}`;
}

export function offerInWords({ raise, others }: RaiseOffer): string {
  const amount = raise && `${amountInWords(raise.measure, raise.to)}${raise.daily ? ", for today only" : ""}`;
  const budget = amount ? `This one budget goes up to ${amount}.` : "The budget has room again.";
  return others > 0 ? `${budget} ${counted(others, "other agent")} that it stopped will go on too.` : budget;
}

export function amountInWords(measure: Measure, amount: number): string {
  if (measure === "usd") return dollars(amount);
  if (measure === "ms") return amount < 60_000 ? counted(amount / 1000, "second") : counted(amount / 60_000, "minute");
  return counted(amount, measure === "turns" ? "model call" : "token");
}
