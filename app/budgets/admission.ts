import { type Amounts, MEASURES, type Measure, type Rates } from "../contract/usage.ts";
import { sum } from "../engine/size.ts";
import type { Standing } from "./ledger.ts";

/** The output that a request is assumed to have until its reply says otherwise. */
export const RESERVED_OUTPUT_TOKENS = 8_192;
/** With room for less than this, a request would be paid for and bring nothing. */
const LEAST_OUTPUT_TOKENS = 64;
/** Beside others, a request may take this share of what is free, so that a full fan-out still runs at once. */
const SHARE_BESIDE_OTHERS = 1 / 16;
/** Sums of prices are not exact. */
const ROUNDING = 1e-9;

export interface Ask {
  rates: Rates;
  inputTokens: number;
  /** The most that its reply could be without any budget. */
  ceiling: number;
}

/** A request that is out. Its `ceiling` is the cap that it was sent with. */
export interface Reservation extends Ask {
  scopes: string[];
}

export interface Shortfall extends Standing {
  measure: Measure;
  limit: number;
  /** What the request would have reserved. */
  needed: number;
}

export type Verdict =
  | { type: "refuse"; shortfall: Shortfall }
  /** Only other requests' reservations are in the way. */
  | { type: "wait" }
  /** `exhausts`: the budget that a reply of `maxOutput` tokens would use up. */
  | { type: "admit"; maxOutput: number; exhausts?: Shortfall };

/** No cache hit is counted on, and a write costs more than none. */
export function amountsOf({ rates, inputTokens }: Ask, output: number): Amounts {
  const usd = (inputTokens * Math.max(rates.input, rates.cacheWrite) + output * rates.output) / 1e6;
  return { usd, tokens: inputTokens + output, turns: 1, ms: 0 };
}

export const reservedOutput = ({ ceiling }: Ask) => Math.min(ceiling, RESERVED_OUTPUT_TOKENS);

/** The longest reply that `amount` pays for; negative if it does not even pay for the prompt. */
function outputFor(ask: Ask, measure: Measure, amount: number): number {
  if (measure === "ms") return amount > 0 ? Infinity : -1;
  const prompt = amountsOf(ask, 0)[measure];
  const perToken = amountsOf(ask, 1)[measure] - prompt;
  // What is free passes a budget in dollars, however that stands.
  if (perToken === 0) return prompt === 0 || prompt <= amount + ROUNDING ? Infinity : -1;
  return Math.floor((amount + ROUNDING - prompt) / perToken);
}

/**
 * Each request counts at its cap, except that the largest counts only at its reservation. One request
 * may thus use all that remains without shutting others out, and all together overshoot by at most that one.
 */
export function heldBy(others: Reservation[], measure: Measure): number {
  const atMost = (other: Ask) => amountsOf(other, other.ceiling)[measure];
  const excesses = others.map((other) => atMost(other) - amountsOf(other, reservedOutput(other))[measure]);
  return sum(others, atMost) - Math.max(0, ...excesses);
}

/** Whether a request may go out now, and how long its reply may be. */
export function judge(ask: Ask, standings: Standing[], out: readonly Reservation[]): Verdict {
  let verdict: Verdict = { type: "admit", maxOutput: ask.ceiling };
  const reserved = reservedOutput(ask);
  for (const standing of standings) {
    const others = out.filter(({ scopes }) => scopes.includes(standing.scope.id));
    for (const measure of MEASURES) {
      const limit = standing.limits[measure];
      if (limit === undefined || limit === null) continue;
      const left = limit - standing.spent[measure];
      const shortfall = { ...standing, measure, limit, needed: amountsOf(ask, reserved)[measure] };
      const alone = outputFor(ask, measure, left);
      if (alone < Math.min(reserved, LEAST_OUTPUT_TOKENS)) return { type: "refuse", shortfall };

      const held = heldBy(others, measure);
      const beside = outputFor(ask, measure, left - held);
      const maxOutput = held === 0 ? alone : Math.max(reserved, Math.floor(beside * SHARE_BESIDE_OTHERS));
      if (held > 0 && beside < reserved) verdict = { type: "wait" };
      else if (verdict.type === "admit" && maxOutput < verdict.maxOutput)
        verdict = { type: "admit", maxOutput, exhausts: held === 0 ? shortfall : undefined };
    }
  }
  return verdict;
}
