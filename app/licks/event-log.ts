import { rm } from "node:fs/promises";
import type { LoggedEvent } from "../contract/licks.ts";
import type { Core } from "../engine/core.ts";
import { shownLine } from "./form.ts";
import { type LickRow, type LickRows, lickId } from "./lick-rows.ts";

/** Weeks of ordinary use. Past either, the oldest events go; one that is still waiting or pending never does. */
export const MAX_LOGGED_EVENTS = 2_000;
const MAX_OVERFLOW_BYTES = 256 * 1024 ** 2;
/** Pruning reads the whole log, so it is done once in this many events. */
export const PRUNE_EVERY = 100;

export function openEventLog({ store, events, entries, agents }: Core, rows: LickRows) {
  const { sql } = store;
  let announcing = false;

  /** A burst of events is one announcement. */
  function announce() {
    store.afterCommit(() => {
      if (announcing) return;
      announcing = true;
      queueMicrotask(() => {
        announcing = false;
        events.toHost({ type: "licks" });
      });
    });
  }

  function prune() {
    const dropped = sql<string | null>(`
      DELETE FROM licks WHERE id IN (
        SELECT id FROM (
          SELECT id, row_number() OVER newest AS place, total(content ->> '$.overflow.bytes') OVER newest AS bytes
          FROM licks WHERE fate != 'waiting' AND (wait IS NULL OR decidedIn IS NOT NULL OR agent IS NULL)
          WINDOW newest AS (ORDER BY id DESC)
        ) WHERE place > ? OR bytes > ?
      ) RETURNING content ->> '$.overflow.path'`)
      .pluck()
      .all(MAX_LOGGED_EVENTS, MAX_OVERFLOW_BYTES)
      .filter((path) => path !== null);
    if (dropped.length === 0) return;
    // A replay shares its original's file.
    const kept = new Set(sql("SELECT content ->> '$.overflow.path' FROM licks").pluck().all());
    for (const path of dropped) if (!kept.has(path)) store.afterCommit(() => void rm(path).catch(() => {}));
  }

  /** A decision belongs to its moment, and a request that failed its checks was not kept. */
  const isReplayable = ({ fate, wait, content }: LickRow) => fate !== "waiting" && !wait && content.line !== "";

  function describe(row: LickRow): LoggedEvent {
    const { agent, channel, source, at, note, content } = row;
    const entry = row.mergedInto === null ? row.entry : rows.entryOf(row.mergedInto);
    return {
      id: lickId(row.id),
      agent,
      channel,
      source,
      at,
      note,
      entry,
      title: content.title,
      line: shownLine(content),
      count: content.count ?? 1,
      severity: content.severity ?? null,
      fate: row.fate === "waiting" && (row.quiet || (agent !== null && agents.get(agent)?.held)) ? "held" : row.fate,
      run: entry !== null && agent !== null ? entries.runOf(entry) : null,
      replayable: isReplayable(row),
    };
  }

  return {
    announce,
    isReplayable,
    added({ id }: LickRow) {
      if (id % PRUNE_EVERY === 0) prune();
      announce();
    },
    /** Newest first. */
    read: (limit: number) => rows.newest(limit).map(describe),
  };
}
