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

/** One pass over every contender. Passes are repeated, which interleaves the contenders. */
export type Benchmark = (api: WireApi) => AsyncIterable<Sample>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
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
