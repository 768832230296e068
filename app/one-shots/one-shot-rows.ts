import type { OneShotEnding, TranscriptPlace } from "../contract/delegate.ts";
import type { Spend } from "../contract/usage.ts";
import type { Store } from "../store/store.ts";
import { updater } from "../store/updater.ts";
import { COST_OF_ROWS } from "../store/usage.ts";

export interface OneShotRow {
  /** Its scoop. */
  id: string;
  /** The agent whose command started it; null for the user's shell. */
  caller: string | null;
  call: string | null;
  /** `closing`: its answer is known, and its files are being put away. */
  phase: "working" | "closing" | "ended";
  /**
   * Where its answer goes. `attached`: to the waiting command. `detached`: into a lick. `cancelled`: nowhere.
   * `handed`: the command has it, but a crash before the call's result is stored would still lose it.
   * `kept`: its call takes it from this row, also after a restart.
   */
  tie: "attached" | "kept" | "detached" | "cancelled" | "handed" | "settled";
  /** The lick that carries its answer, and whether that starts no run. */
  lick: string | null;
  quiet: 0 | 1;
  session: string | null;
  transcript: TranscriptPlace;
  /** Earlier runs belong to the times before it was resumed. */
  firstRun: number;
  repairs: number;
  /** JSON Schema. */
  schema: string | null;
  /** JSON, once it is past `working`. */
  ending: string | null;
}

export const endingOf = ({ ending }: OneShotRow): OneShotEnding => JSON.parse(ending ?? "{}");

export type OneShotRows = ReturnType<typeof oneShotRows>;

export function oneShotRows({ sql }: Store) {
  const select = (where: string, ...values: unknown[]) =>
    sql<OneShotRow>(`SELECT * FROM one_shots WHERE ${where}`).all(...values);
  return {
    get: (id: string): OneShotRow | undefined => select("id = ?", id)[0],
    unsettled: () => select("tie <> 'settled'"),
    unsettledOf: (caller: string) => select("tie <> 'settled' AND caller = ?", caller),

    /** Session names are their parent's own. */
    inSession: (parent: string, session: string) =>
      sql<{ id: string }>(
        "SELECT id FROM one_shots JOIN scoops USING (id) WHERE session = ? AND parent = ? AND state <> 'gone'",
      ).get(session, parent)?.id,

    /** A one-shot that is resumed starts its row afresh. */
    begin(row: Pick<OneShotRow, "id" | "caller" | "call" | "session" | "transcript" | "firstRun" | "schema">) {
      sql(`REPLACE INTO one_shots (id, caller, call, session, transcript, firstRun, schema)
           VALUES (@id, @caller, @call, @session, @transcript, @firstRun, @schema)`).run(row);
    },

    spend: ({ id, firstRun }: OneShotRow) =>
      sql(`SELECT ${COST_OF_ROWS}, total(input) AS inputTokens,
           total(cacheRead) AS cacheReadTokens, total(cacheWrite) AS cacheWriteTokens, total(output) AS outputTokens
           FROM usage WHERE run >= ? AND agent = ?`).get(firstRun, id) as Spend,

    update: updater<OneShotRow>(sql, "one_shots"),
  };
}
