import { type Amounts, type Budget, MEASURES, type Measure, type Raise } from "../contract/usage.ts";
import type { Store } from "../store/store.ts";
import type { Scope } from "./scopes.ts";

/** How a scope stands. */
export interface Standing {
  scope: Scope;
  /** Its budget, with what the user has raised. */
  limits: Budget;
  spent: Amounts;
}

export type Ledger = ReturnType<typeof openLedger>;

interface LedgerRow extends Amounts {
  raised: string;
  approvedTurns: number;
}

const UNTOUCHED: LedgerRow = { usd: 0, tokens: 0, turns: 0, ms: 0, raised: "{}", approvedTurns: 0 };

/** One running total for each scope. Nothing here is ever taken back, by a rewind or anything else. */
export function openLedger({ sql }: Store) {
  const rowOf = (scope: string) =>
    sql<LedgerRow>("SELECT usd, tokens, turns, ms, raised, approvedTurns FROM ledger WHERE scope = ?").get(scope) ??
    UNTOUCHED;

  return {
    standing(scope: Scope): Standing {
      const { raised, approvedTurns, ...spent } = rowOf(scope.id);
      const raises: Partial<Record<Measure, Raise>> = JSON.parse(raised);
      const limits = { ...scope.budget };
      for (const measure of MEASURES) {
        const raise = raises[measure];
        if (raise && raise.from === limits[measure]) limits[measure] = raise.to;
      }
      return { scope, limits, spent };
    },

    add(scope: string, { usd = 0, tokens = 0, turns = 0, ms = 0 }: Partial<Amounts>) {
      sql(`INSERT INTO ledger (scope, usd, tokens, turns, ms) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET usd = usd + excluded.usd, tokens = tokens + excluded.tokens,
             turns = turns + excluded.turns, ms = ms + excluded.ms`).run(scope, usd, tokens, turns, ms);
    },

    raise(raise: Raise) {
      const raises: Partial<Record<Measure, Raise>> = JSON.parse(rowOf(raise.scope).raised);
      sql("INSERT INTO ledger (scope, raised) VALUES (?, ?) ON CONFLICT DO UPDATE SET raised = excluded.raised").run(
        raise.scope,
        JSON.stringify({ ...raises, [raise.measure]: raise }),
      );
    },

    unapprovedTurns(scope: string): number {
      const { turns, approvedTurns } = rowOf(scope);
      return turns - approvedTurns;
    },

    /** Those so far, and so many more. */
    approveTurns(scope: string, more = 0) {
      sql("UPDATE ledger SET approvedTurns = turns + ? WHERE scope = ?").run(more, scope);
    },
  };
}
