import { existsSync } from "node:fs";
import { collectCopies } from "../attachments/copies.ts";
import { expireDrafted } from "../attachments/drafted.ts";
import type { Core } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { isBlobNamed } from "../store/blobs.ts";

/** One transaction deletes this many: about a frame's worth of work. */
const SLICE_ENTRIES = 250;

export type Sweeper = ReturnType<typeof openSweeper>;

/** Deletes the entries of deleted agents a slice at a time, then the blobs that nothing names. It begins at start-up. */
export function openSweeper(core: Core, home: Home) {
  const { store, blobs, log } = core;
  const { sql, commit } = store;
  const closing = new AbortController();
  const nextAgent = () => sql<{ id: string }>("SELECT id FROM deleted_agents LIMIT 1").get()?.id;

  function sweepSlice(): void {
    const agent = nextAgent() ?? null;
    const slice = `SELECT id FROM entries WHERE agent = ? LIMIT ${SLICE_ENTRIES}`;
    const { changes } = sql(`DELETE FROM entries WHERE id IN (${slice})`).run(agent);
    if (changes < SLICE_ENTRIES) sql("DELETE FROM deleted_agents WHERE id = ?").run(agent);
  }

  async function sweepAll(): Promise<void> {
    try {
      while (!closing.signal.aborted && nextAgent() !== undefined) await commit(sweepSlice);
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
