import { randomBytes } from "node:crypto";
import type { Pause } from "../contract/licks.ts";
import type { Store } from "../store/store.ts";
import { updater } from "../store/updater.ts";

export interface TriggerRow {
  id: number;
  key: string;
  /** A hash of all that its file says, except the target. */
  written: string;
  /** As typed when it was bound to `agent`. The binding holds until that text changes. */
  target: string;
  agent: string | null;
  /** Whom it last served with nobody's objection. */
  owner: string | null;
  /** JSON: the agents that may have written it, until the user agrees to it. */
  authors: string;
  /** The lick that asks the user to agree. */
  asked: string | null;
  paused: Exclude<Pause, "unapproved"> | null;
  goneAt: number | null;
  /** The secret part of a webhook's address. */
  token: string;
  /** The schedule, or the folder and glob, that `since` and the watched files are about. */
  basis: string | null;
  /** A schedule fires after this. A watch that is still listing its files reports those changed after this. */
  since: number | null;
}

export type TriggerRows = ReturnType<typeof triggerRows>;

export function triggerRows({ sql, transaction }: Store) {
  const update = updater<TriggerRow>(sql, "lick_triggers");
  const get = (id: number) => sql<TriggerRow>("SELECT * FROM lick_triggers WHERE id = ?").get(id);
  return {
    get,
    update,
    all: () => sql<TriggerRow>("SELECT * FROM lick_triggers").all(),
    delete: (id: number) => void sql("DELETE FROM lick_triggers WHERE id = ?").run(id),
    insert: (key: string) =>
      sql("INSERT INTO lick_triggers (key, token) VALUES (?, ?) RETURNING *").get(
        key,
        randomBytes(24).toString("base64url"),
      ) as TriggerRow,

    /** Starts afresh from `now`, unless it has been running on this same basis. */
    rebase(id: number, basis: string, now: number): void {
      if (get(id)?.basis === basis) return;
      transaction(() => {
        sql("DELETE FROM watched_files WHERE watch = ?").run(id);
        update(id, { basis, since: now });
      });
    },
  };
}
