import type { Root } from "./inputs.ts";
import type { RunRow } from "./runs.ts";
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

    /** The size of the newest request with its reply, in this run or the one before. */
    latestTokens(run: RunRow): number | null {
      const latest = sql<{ tokens: number }>(
        "SELECT input + output AS tokens FROM usage WHERE run = ? ORDER BY rowid DESC LIMIT 1",
      );
      return (latest.get(run.id) ?? latest.get(run.previous))?.tokens ?? null;
    },
  };
}
