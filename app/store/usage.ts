import type { Root } from "./inputs.ts";
import type { Store } from "./store.ts";

interface UsageRow extends Root {
  agent: string;
  run: number;
  at: number;
  model: string;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export function usageTable({ sql }: Store) {
  return {
    insert(usage: UsageRow) {
      sql(`INSERT INTO usage (agent, run, root, origin, at, model, input, cacheRead, cacheWrite, output)
           VALUES (@agent, @run, @root, @origin, @at, @model, @input, @cacheRead, @cacheWrite, @output)`).run(usage);
    },
  };
}
