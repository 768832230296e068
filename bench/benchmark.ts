import type { WireApi } from "../app/contract/choices.ts";

/** One figure from one pass. Lower is always better. */
export interface Sample {
  work: string;
  contender: string;
  value: number;
  unit: "ms" | "MB" | "licks" | "%";
}

/** One pass over every contender. Passes are repeated, which interleaves the contenders. */
export type Benchmark = (api: WireApi) => AsyncIterable<Sample>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
