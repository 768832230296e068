import type { WireApi } from "../app/contract/choices.ts";

/** One figure from one pass. Lower is always better. */
export interface Sample {
  work: string;
  contender: string;
  value: number;
  unit: "ms" | "KB" | "MB" | "a second" | "licks" | "%" | "tokens";
  /** How many times better than the best peer Parlor means to be. */
  target?: number;
}

/** One pass over every contender, numbered from 1. Passes are repeated, which interleaves the contenders. */
export type Benchmark = (api: WireApi, pass: number) => AsyncIterable<Sample>;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export async function medianMs(work: () => Promise<unknown>, repeats = 9): Promise<number> {
  const timesMs: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const startedAt = performance.now();
    await work();
    timesMs.push(performance.now() - startedAt);
  }
  return median(timesMs);
}
