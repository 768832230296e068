import type { Core } from "../engine/core.ts";

/** One transaction deletes this many: about a frame's worth of work. */
const SLICE_ENTRIES = 250;

export type Sweeper = ReturnType<typeof openSweeper>;

/** Deletes the entries of deleted agents a slice at a time, beginning with what the last host left. */
export function openSweeper({ store: { sql, commit }, log }: Core) {
  let closed = false;
  const nextAgent = () => sql<{ id: string }>("SELECT id FROM deleted_agents LIMIT 1").get()?.id;

  function sweepSlice(): void {
    const agent = nextAgent() ?? null;
    const slice = `SELECT id FROM entries WHERE agent = ? LIMIT ${SLICE_ENTRIES}`;
    const { changes } = sql(`DELETE FROM entries WHERE id IN (${slice})`).run(agent);
    if (changes < SLICE_ENTRIES) sql("DELETE FROM deleted_agents WHERE id = ?").run(agent);
  }

  async function sweepAll(): Promise<void> {
    try {
      while (!closed && nextAgent() !== undefined) await commit(sweepSlice);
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
      closed = true;
      return sweeping;
    },
  };
}
