import { costAt } from "../budgets/prices.ts";
import type { Forecast } from "../contract/programs.ts";
import { BYTES_PER_TOKEN, estimateTokens, sum } from "../engine/size.ts";
import type { Job } from "./map.ts";
import type { FixedStep } from "./plan.ts";
import type { Workshop } from "./program.ts";
import { LAYER_SHARE } from "./reduce.ts";
import { bytesIn, sizeOf, type Value } from "./value.ts";

/** A short paragraph. Nothing better is known until the replies are in. */
const RESULT_BYTES = 600;
const INSTRUCTION_TOKENS = 100;
/** A scoop looks at its piece, has it read, and answers, each time with its tools in the request. */
const SCOOP = { rounds: 3, roundTokens: 2_000 };

interface Shape {
  count: number;
  bytes: number;
}

interface Requests {
  calls: number;
  inputTokens: number;
  outputBytes: number;
}

/** What the steps that have no value yet will take. Where pieces are known, those that are answered cost nothing. */
export function forecast(
  shop: Workshop,
  plan: FixedStep[],
  values: Map<string, Value>,
  jobs: Map<string, Job[]>,
): Forecast {
  const shapes = new Map<string, Shape>();
  for (const [name, { pieces }] of values) shapes.set(name, { count: pieces.length, bytes: bytesIn(pieces) });
  const total: Forecast = { calls: 0, inputTokens: 0, usd: 0 };

  for (const step of plan.filter(({ name }) => !values.has(name))) {
    const read = shapes.get(step.from[0]) ?? { count: 0, bytes: 0 };
    const known = jobs.get(step.name);
    const count = known?.length ?? read.count;
    shapes.set(step.name, step.op === "map" ? { count, bytes: count * RESULT_BYTES } : read);
    const open = known?.filter(({ settled }) => !settled);
    const unread = open ? { count: open.length, bytes: sum(open, ({ piece }) => sizeOf(piece)) } : read;
    const requests =
      step.op === "map" ? mapping(step, unread) : step.op === "reduce" ? reducing(step, read) : undefined;
    if (!requests?.calls) continue;

    const { calls, inputTokens: input, outputBytes } = requests;
    const { rates, known: isPriced } = shop.accounts.prices.of(step.model, input / calls);
    const usd = costAt(rates, { input, cacheRead: 0, cacheWrite: 0, output: outputBytes / BYTES_PER_TOKEN });
    total.calls += calls;
    total.inputTokens += input;
    total.usd = isPriced && total.usd !== null ? total.usd + usd : null;
  }
  return total;
}

function tokensFor({ prompt = "", schema = "" }: FixedStep, calls: number, bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN) + calls * (INSTRUCTION_TOKENS + estimateTokens(prompt + schema));
}

function mapping(step: FixedStep, { count, bytes }: Shape): Requests {
  const rounds = step.scoop ? count * SCOOP.rounds : 0;
  const calls = step.scoop ? rounds + Math.ceil(bytes / step.roomBytes) : count;
  const inputTokens = tokensFor(step, calls, bytes) + rounds * SCOOP.roundTokens;
  return { calls, inputTokens, outputBytes: calls * RESULT_BYTES };
}

function reducing(step: FixedStep, { bytes }: Shape): Requests {
  const all = { calls: 0, inputTokens: 0, outputBytes: 0 };
  for (let left = bytes; left > 0; ) {
    const calls = Math.ceil(left / step.roomBytes);
    all.calls += calls;
    all.inputTokens += tokensFor(step, calls, left);
    all.outputBytes += left * LAYER_SHARE;
    left = calls > 1 ? left * LAYER_SHARE : 0;
  }
  return all;
}
