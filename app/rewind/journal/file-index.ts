import { basename, dirname, sep } from "node:path";
import type { Store } from "../../store/store.ts";
import type { Seen } from "./disk.ts";
import { ABSENT } from "./version.ts";

export type FileIndex = ReturnType<typeof fileIndex>;

/** The character after the separator, so that the paths inside a folder are one range. */
const PAST_SEP = String.fromCharCode(sep.charCodeAt(0) + 1);

/** What was last seen at every tracked path. Folders that lie in one another share their rows. */
export function fileIndex({ sql }: Store) {
  return {
    get: (folder: string, name: string) =>
      sql<Seen>("SELECT version, stamp FROM journal_index WHERE folder = ? AND name = ?").get(folder, name),

    list(folder: string): Map<string, Seen> {
      const rows = sql<Seen & { name: string }>("SELECT name, version, stamp FROM journal_index WHERE folder = ?");
      return new Map(rows.all(folder).map((row) => [row.name, row]));
    },

    set(path: string, { version, stamp }: Seen) {
      const place = [dirname(path), basename(path)];
      if (version === ABSENT) sql("DELETE FROM journal_index WHERE folder = ? AND name = ?").run(...place);
      else sql("REPLACE INTO journal_index VALUES (?, ?, ?, ?)").run(...place, version, stamp);
    },

    /** Returns false once nothing is left of it. */
    forgetSome(root: string, rows: number): boolean {
      const forget = sql(`
        DELETE FROM journal_index WHERE (folder, name) IN (
          SELECT folder, name FROM journal_index WHERE folder = ? OR (folder >= ? AND folder < ?) LIMIT ?)`);
      return forget.run(root, root + sep, root + PAST_SEP, rows).changes > 0;
    },

    noteUse(root: string, at: number, bytes: number) {
      sql("REPLACE INTO journal_roots VALUES (?, ?, ?)").run(root, at, bytes);
    },

    usedAt: (root: string) =>
      sql<{ usedAt: number }>("SELECT usedAt FROM journal_roots WHERE path = ?").get(root)?.usedAt,
  };
}
