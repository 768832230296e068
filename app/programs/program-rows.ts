import type { ProgramView } from "../contract/programs.ts";
import type { Charge, Cost } from "../contract/usage.ts";
import type { CallRow } from "../store/calls.ts";
import type { Store } from "../store/store.ts";
import type { FixedStep } from "./plan.ts";

/** What became of one request, or of one scoop's piece. */
export interface ReplyRow {
  /**
   * `written` and `repaired` have yet to be held against their schema. `overflow` and `cut`: the request or its
   * reply was too long. `unscooped`: no scoop could be started. `skimmed`: a scoop's answer from less than all of its
   * piece. `doubtful`: a scoop's answer from a partial program.
   */
  state: "written" | "repaired" | "done" | "skimmed" | "doubtful" | "failed" | "overflow" | "cut" | "unscooped";
  /** The reply, or why it failed. */
  text: string;
}

/** The agent as it was just before the result of a program that its run's end cut short. */
export interface Bookmark {
  head: number | null;
  calls: CallRow[];
}

export type ProgramRows = ReturnType<typeof programRows>;

/** These stand for one call only: the next one tries again. */
const UNSETTLED = "state IN ('failed', 'doubtful')";

export function programRows({ sql }: Store) {
  const release = (agent: string) =>
    sql("UPDATE programs SET held = '[]', bookmark = NULL WHERE agent = ? AND (held <> '[]' OR bookmark NOT NULL)").run(
      agent,
    );

  return {
    plan(agent: string, call: string): FixedStep[] | undefined {
      const row = sql<{ plan: string }>("SELECT plan FROM programs WHERE call = ? AND agent = ?").get(call, agent);
      return row && JSON.parse(row.plan);
    },

    begin(agent: string, call: string, plan: FixedStep[]) {
      release(agent);
      sql("INSERT OR IGNORE INTO programs (call, agent, plan) VALUES (?, ?, ?)").run(call, agent, JSON.stringify(plan));
    },

    end(agent: string, call: string, coverage: ProgramView["coverage"], bookmark: Bookmark | undefined) {
      release(agent);
      sql(`UPDATE program_replies SET call = call || ' ended' WHERE call = ? AND ${UNSETTLED}`).run(call);
      sql("UPDATE programs SET coverage = ?, bookmark = ? WHERE call = ?").run(
        coverage ?? null,
        bookmark ? JSON.stringify(bookmark) : null,
        call,
      );
    },

    hold: (call: string, blob: string) =>
      void sql("UPDATE programs SET held = json_insert(held, '$[#]', json_object('blob', ?)) WHERE call = ?").run(
        blob,
        call,
      ),

    bookmarkOf(agent: string): Bookmark | undefined {
      const row = sql<{ bookmark: string }>("SELECT bookmark FROM programs WHERE agent = ? AND bookmark NOT NULL");
      return JSON.parse(row.get(agent)?.bookmark ?? "null") ?? undefined;
    },

    /** Oldest first. One that gave no answer has no coverage. */
    ranBy: (agent: string) =>
      sql<{ plan: string; coverage: ProgramView["coverage"] | null }>(
        "SELECT plan, coverage FROM programs WHERE agent = ? ORDER BY rowid",
      )
        .all(agent)
        .map(({ plan, coverage }) => ({ plan: JSON.parse(plan) as FixedStep[], coverage })),

    /** The model calls that the user has allowed it; 0 if they were not asked. */
    allowed: (call: string) =>
      sql<{ allowed: number }>("SELECT allowed FROM programs WHERE call = ?").get(call)?.allowed ?? 0,
    allow: (call: string, calls: number) => void sql("UPDATE programs SET allowed = ? WHERE call = ?").run(calls, call),

    charge: (call: string, charge: Charge) =>
      void sql(`UPDATE programs SET usd = usd + coalesce(@usd, 0), assumedUsd = assumedUsd + @assumedUsd,
                requests = requests + 1, unpriced = unpriced + (@usd IS NULL) WHERE call = @call`).run({
        call,
        ...charge,
      }),

    /** Its own requests, and all that its scoops and theirs have made. */
    cost: (call: string) =>
      sql(`WITH RECURSIVE below (scoop) AS (
             SELECT scoop FROM program_scoops WHERE call = @call
             UNION SELECT deeper.scoop FROM below JOIN program_scoops deeper ON deeper.agent = below.scoop
           )
           SELECT total(usd) AS usd, total(assumedUsd) AS assumedUsd, total(requests) AS requests,
             total(unpriced) AS unpriced FROM (
             SELECT usd, assumedUsd, requests, unpriced FROM programs WHERE call = @call
             UNION ALL SELECT usd, assumedUsd, requests, unpriced FROM below
             CROSS JOIN usage_totals ON day = '' AND facet = 'agent' AND id = scoop
           )`).get({ call }) as Cost,

    reply: (cone: string, key: string, call: string) =>
      sql<ReplyRow>(
        `SELECT state, text FROM program_replies WHERE cone = ? AND key = ? AND (call = ? OR NOT ${UNSETTLED})`,
      ).get(cone, key, call),

    /** By any call, and whatever came of it. */
    wasAsked: (cone: string, key: string) =>
      sql("SELECT 1 FROM program_replies WHERE cone = ? AND key = ?").get(cone, key) !== undefined,

    /** An answer stays: another of the cone's agents may have asked the same at the same time, and counts on it. */
    keepReply: (cone: string, key: string, call: string, { state, text }: ReplyRow) =>
      void sql(`INSERT INTO program_replies VALUES (@cone, @key, @call, @state, @text)
                ON CONFLICT DO UPDATE SET call = @call, state = @state, text = @text WHERE state <> 'done'`).run({
        cone,
        key,
        call,
        state,
        text,
      }),

    /** The newest scoop that an agent gave this piece to. */
    scoopFor: (agent: string, key: string) =>
      sql<{ scoop: string }>("SELECT scoop FROM program_scoops WHERE agent = ? AND key = ? ORDER BY rowid DESC").get(
        agent,
        key,
      )?.scoop,

    /** The outermost program that a scoop works for. */
    rootOf: (scoop: string) =>
      sql<{ call: string; agent: string }>(
        "SELECT programs.call, programs.agent FROM program_scoops JOIN programs ON programs.call = root WHERE scoop = ?",
      ).get(scoop),

    assign: (row: { scoop: string; agent: string; key: string; call: string; root: string }) =>
      void sql("REPLACE INTO program_scoops VALUES (@scoop, @agent, @key, @call, @root)").run(row),
    unassign: (scoop: string) => void sql("UPDATE program_scoops SET key = '' WHERE scoop = ?").run(scoop),
  };
}
