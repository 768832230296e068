import type { Charge, Cost, NamedSpend, Spend } from "../contract/usage.ts";
import type { Root } from "./inputs.ts";
import type { Store } from "./store.ts";

export interface UsageRow extends Root, Charge {
  agent: string;
  run: number;
  at: number;
  model: string;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** The provider gave no count. */
  estimated: 0 | 1;
}

export type Facet = "cone" | "model" | "origin";

interface Filing {
  day: string;
  agentName: string;
  cone: { id: string; name: string };
  /** Only for a request that finished. */
  tookMs: number | undefined;
}

/** A `Cost`, from rows of `usage`. */
export const COST_OF_ROWS =
  "total(usd) AS usd, total(assumedUsd) AS assumedUsd, count(*) AS requests, count(*) - count(usd) AS unpriced";

/** In place of a day, for an agent's whole life. */
const EVER = "";
const SPEND = [
  "usd",
  "assumedUsd",
  "requests",
  "unpriced",
  "inputTokens",
  "cacheReadTokens",
  "cacheWriteTokens",
  "outputTokens",
];
const SUMS = SPEND.map((column) => `total(${column}) AS ${column}`).join(", ");
const ADD_TO_TOTAL = `
  INSERT INTO usage_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET name = excluded.name,
  ${[...SPEND, "timedTokens", "timedMs"].map((column) => `${column} = ${column} + excluded.${column}`).join(", ")}`;

/** Reports read totals that are kept as each row is written, so none costs more as history grows. */
export function usageTable({ sql }: Store) {
  return {
    insert(usage: UsageRow, { day, agentName, cone, tookMs }: Filing) {
      sql(`INSERT INTO usage (agent, run, root, origin, at, model, input, cacheRead, cacheWrite, output, usd, assumedUsd, estimated)
           VALUES (@agent, @run, @root, @origin, @at, @model, @input, @cacheRead, @cacheWrite, @output, @usd, @assumedUsd, @estimated)
      `).run(usage);
      const { agent, model, origin, usd, assumedUsd, input, cacheRead, cacheWrite, output } = usage;
      const spend = [usd ?? 0, assumedUsd, 1, usd === null ? 1 : 0, input, cacheRead, cacheWrite, output];
      const add = (...heading: string[]) => sql(ADD_TO_TOTAL).run(heading, spend, tookMs ? output : 0, tookMs ?? 0);
      add(EVER, "agent", agent, agentName);
      add(day, "cone", cone.id, cone.name);
      add(day, "model", model, model);
      add(day, "origin", origin, origin);
    },

    ofRun: (run: number) => sql(`SELECT ${COST_OF_ROWS} FROM usage WHERE run = ?`).get(run) as Cost,

    ofAgent: (agent: string) =>
      sql(`SELECT ${SUMS} FROM usage_totals WHERE day = ? AND facet = 'agent' AND id = ?`).get(EVER, agent) as Spend,

    /** Every agent that has ever made a request. */
    spenders: () =>
      sql<{ id: string; name: string }>("SELECT id, name FROM usage_totals WHERE day = ? AND facet = 'agent'").all(
        EVER,
      ),

    onDay: (day: string) => sql(`SELECT ${SUMS} FROM usage_totals WHERE day = ? AND facet = 'model'`).get(day) as Spend,

    hasUnpriced: (day: string, model: string) =>
      sql("SELECT 1 FROM usage_totals WHERE day = ? AND facet = 'model' AND id = ? AND unpriced").get(day, model) !==
      undefined,

    since: (day: string) =>
      sql(`SELECT ${SUMS} FROM usage_totals WHERE day >= ? AND facet = 'model'`).get(day) as Spend,

    /** Dearest first. With `max`, SQLite takes the name from the newest row. */
    by: (facet: Facet, since: string): NamedSpend[] =>
      sql<NamedSpend & { lastDay: string }>(`
        SELECT id, name, max(day) AS lastDay, ${SUMS} FROM usage_totals WHERE day >= ? AND facet = ?
        GROUP BY id ORDER BY total(usd + assumedUsd) DESC, inputTokens DESC`)
        .all(since, facet)
        .map(({ lastDay, ...spend }) => spend),

    speeds: (since: string) =>
      sql<{ model: string; tokensPerSecond: number }>(`
        SELECT id AS model, round(total(timedTokens) * 1000 / total(timedMs), 1) AS tokensPerSecond
        FROM usage_totals WHERE day >= ? AND facet = 'model' AND timedMs > 0 GROUP BY id`).all(since),
  };
}
