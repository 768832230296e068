import type { Doubt } from "../../contract/rewind.ts";
import type { Store } from "../../store/store.ts";
import type { Version } from "./version.ts";

/** A call that was running when a change was made, and could have made it. */
export interface Suspect {
  call: string;
  agent: string;
  background: boolean;
}

export interface Change {
  id: number;
  path: string;
  before: Version;
  after: Version;
  suspects: Suspect[];
  doubt: Extract<Doubt, "timing" | "moved-in"> | null;
  /** 1: the user took the suspects' change back by hand, and this is that. */
  reverts: 0 | 1;
}

export type Changes = ReturnType<typeof changesTable>;

const OF_CALLS = "SELECT change FROM journal_suspects WHERE call IN (SELECT value FROM json_each(?))";

/** The journal itself: what each call did to each path. It outlives agents, as their branches may. */
export function changesTable({ sql }: Store) {
  return {
    insert({ path, before, after, suspects, doubt, reverts }: Omit<Change, "id">, at: number) {
      const { lastInsertRowid } = sql(`INSERT INTO journal_changes (at, path, before, after, suspects, doubt, reverts)
        VALUES (?, ?, ?, ?, ?, ?, ?)`).run(at, path, before, after, JSON.stringify(suspects), doubt, reverts);
      for (const { call } of suspects) sql("INSERT INTO journal_suspects VALUES (?, ?)").run(call, lastInsertRowid);
    },

    /** Oldest first. */
    of(calls: Iterable<string>): Change[] {
      return sql<Omit<Change, "suspects"> & { suspects: string }>(
        `SELECT id, path, before, after, suspects, doubt, reverts FROM journal_changes WHERE id IN (${OF_CALLS}) ORDER BY id`,
      )
        .all(JSON.stringify([...calls]))
        .map((row) => ({ ...row, suspects: JSON.parse(row.suspects) }));
    },

    any: (calls: Iterable<string>) => sql(`${OF_CALLS} LIMIT 1`).get(JSON.stringify([...calls])) !== undefined,

    remove: (id: number) => void sql("DELETE FROM journal_changes WHERE id = ?").run(id),

    correct(id: number, after: Version) {
      sql("UPDATE journal_changes SET after = ? WHERE id = ?").run(after, id);
    },

    forget(call: string) {
      sql(`DELETE FROM journal_changes WHERE id IN (${OF_CALLS})`).run(JSON.stringify([call]));
    },

    /** Says why some of what a call did is not in the journal. `failed`: it should have been. */
    noteGap(call: string, sentence: string, failed: boolean, at: number) {
      sql("INSERT OR IGNORE INTO journal_gaps VALUES (?, ?, ?, ?)").run(call, sentence, Number(failed), at);
    },

    gapsOf: (calls: Iterable<string>) =>
      sql<{ sentence: string; failed: 0 | 1 }>(
        "SELECT DISTINCT sentence, failed FROM journal_gaps WHERE call IN (SELECT value FROM json_each(?))",
      ).all(JSON.stringify([...calls])),
  };
}
