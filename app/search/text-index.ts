import { fold } from "../contract/matching.ts";
import type { Core, Feature } from "../engine/core.ts";
import { gramsOf, queryFor } from "./grams.ts";
import { passagesOf } from "./searchable.ts";

/** One transaction indexes this much: about a frame's worth of work. */
const SLICE = { chars: 48_000, entries: 300 };
/** And merges this many pages of the index: enough to keep up with what it adds. */
const MERGED_PAGES = 48;
/** A model that takes this long to answer leaves the host idle. */
const QUIET_MS = 1_000;
/** Agents that never leave the host idle must not pile up minutes of work for the next query. */
const OVERDUE_MS = 60_000;

export type TextIndex = ReturnType<typeof openTextIndex>;

/** The full-text index over all entries. It trails behind them, so that it adds nothing to a round's commits. */
export function openTextIndex(core: Core) {
  const { sql, commit } = core.store;
  let closed = false;
  let isMerging = false;
  let working: Promise<void> | undefined;
  let waiting: { since: number; cancel(): void } | undefined;

  const indexedThrough = () => core.facts.get("indexedThrough") ?? 0;
  const newest = () => sql<{ id: number | null }>("SELECT max(id) AS id FROM entries").get()?.id ?? 0;

  /** Merging keeps queries quick, and is what clears deleted entries away. Returns whether there was any to do. */
  function mergeSlice(): boolean {
    const changes = () => sql<number>("SELECT total_changes()").pluck().get() ?? 0;
    const before = changes();
    sql(`INSERT INTO text_index (text_index, rank) VALUES ('merge', ${MERGED_PAGES})`).run();
    return changes() - before > 1;
  }

  function indexSlice() {
    const due = sql<{ id: number }>(`SELECT id FROM entries WHERE id > ? ORDER BY id LIMIT ${SLICE.entries}`);
    let through = indexedThrough();
    let chars = 0;
    for (const { id } of due.all(through)) {
      const text = passagesOf(core.entries.get(id))
        .map(({ text }) => text)
        .join("\n");
      if (text) sql("INSERT INTO text_index (rowid, grams) VALUES (?, ?)").run(id, gramsOf(fold(text)));
      through = id;
      chars += text.length;
      if (chars > SLICE.chars) break;
    }
    core.facts.set("indexedThrough", through);
  }

  async function work(): Promise<void> {
    isMerging = await commit(mergeSlice);
    if (indexedThrough() < newest()) await commit(indexSlice);
  }

  async function workWhile(isDue: () => boolean): Promise<void> {
    while (!closed && isDue()) {
      working ??= work().finally(() => {
        working = undefined;
      });
      await working;
    }
  }

  /** Indexes every entry that exists now. */
  async function catchUp(): Promise<void> {
    const goal = newest();
    await workWhile(() => indexedThrough() < Math.min(goal, newest()));
  }

  /** Call between slices of a deletion: a merge that meets nothing but deleted entries cannot be cut short. */
  function tidy(): Promise<void> {
    isMerging = true;
    return workWhile(() => isMerging);
  }

  function catchUpWhenQuiet() {
    const since = waiting?.since ?? core.clock.now();
    if (closed || core.clock.now() - since > OVERDUE_MS) return;
    waiting?.cancel();
    const cancel = core.clock.after(QUIET_MS, () => {
      waiting = undefined;
      catchUp()
        .then(tidy)
        .catch((error) => core.log("The search index could not catch up.", error));
    });
    waiting = { since, cancel };
  }

  if (indexedThrough() < newest()) catchUpWhenQuiet();

  return {
    catchUp,
    tidy,
    feature: { beforeRound: catchUpWhenQuiet, onRunEnded: catchUpWhenQuiet } satisfies Feature,

    /** Entries that may hold all these folded parts, newest first, from `newest` back. */
    candidates: (parts: string[], newest: number, limit: number) =>
      sql<{ id: number }>(`
        SELECT rowid AS id FROM text_index WHERE text_index MATCH ? AND rowid <= CAST(? AS INTEGER)
        ORDER BY rowid DESC LIMIT ? + 0`)
        .all(queryFor(parts), newest, limit)
        .map(({ id }) => id),

    async close() {
      closed = true;
      waiting?.cancel();
      await working?.catch(() => {});
    },
  };
}
