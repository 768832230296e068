import { existsSync } from "node:fs";
import { collectCopies } from "../attachments/copies.ts";
import { expireDrafted } from "../attachments/drafted.ts";
import type { Core } from "../engine/core.ts";
import { bequeathEntries } from "../engine/fork.ts";
import type { Home } from "../home.ts";
import type { TextIndex } from "../search/text-index.ts";
import { isBlobNamed } from "../store/blobs.ts";

/** One transaction deletes this many: about a frame's worth of work. */
const SLICE_ENTRIES = 250;

export type Sweeper = ReturnType<typeof openSweeper>;

/**
 * Deletes the entries of deleted agents a slice at a time, but for those that a branch inherits, and then the blobs
 * that nothing names. It begins at start-up.
 */
export function openSweeper(core: Core, home: Home, index: Pick<TextIndex, "tidy">) {
  const { store, blobs, log } = core;
  const { sql, commit } = store;
  const closing = new AbortController();
  const nextAgent = () => sql<{ id: string }>("SELECT id FROM deleted_agents LIMIT 1").get()?.id;

  /** Returns whether it found any entries. */
  function sweepSlice(agent: string): boolean {
    const slice = sql<number>(`SELECT id FROM entries WHERE agent = ? ORDER BY id LIMIT ${SLICE_ENTRIES}`)
      .pluck()
      .all(agent);
    const [first, last] = [slice[0], slice.at(-1)];
    if (first && last) {
      bequeathEntries(core, agent, first, last);
      sql("DELETE FROM entries WHERE agent = ? AND id <= ?").run(agent, last);
    }
    if (slice.length < SLICE_ENTRIES) sql("DELETE FROM deleted_agents WHERE id = ?").run(agent);
    return slice.length > 0;
  }

  async function sweepAll(): Promise<void> {
    try {
      for (let agent = nextAgent(); agent && !closing.signal.aborted; agent = nextAgent())
        if (await commit(sweepSlice.bind(null, agent))) await index.tidy();
      await expireDrafted(core);
      // A database that was set aside may name others, and whoever salvages it will want them.
      if (existsSync(home.damaged)) return;
      await collectCopies(core, home);
      await blobs.collect(isBlobNamed(store), closing.signal);
    } catch (error) {
      log("A deleted conversation could not be cleared away, and is left for the next start.", error);
    }
  }

  let sweeping = sweepAll();

  return {
    sweep(): Promise<void> {
      sweeping = sweeping.then(sweepAll);
      return sweeping;
    },

    close(): Promise<void> {
      closing.abort();
      return sweeping;
    },
  };
}
