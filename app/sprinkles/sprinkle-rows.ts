import type { Store } from "../store/store.ts";

/** A removed sprinkle is remembered, so that an Undo or a rebuild finds its owner and state. This many are. */
const MAX_REMOVED = 100;

export interface SprinkleRow {
  name: string;
  owner: string | null;
  /** Agents that may have changed it without the right to, and those whom the user has given that right. */
  strangers: string[];
  allowed: string[];
  /** The stamp of each file, by path, when its writer was last worked out. Empty once it is removed. */
  files: Record<string, string>;
  revision: number;
  problem: string | null;
  isPartial?: true;
}

export const exists = ({ files, problem }: SprinkleRow) => problem !== null || Object.keys(files).length > 0;

/** Where a page's state is kept. A dip is known by its reply and the hash of its text. */
export type PageKey = { name: string } | { entry: number; hash: string };

export type SprinkleRows = ReturnType<typeof sprinkleRows>;

export function sprinkleRows({ sql }: Store) {
  const select = (where: string, ...values: unknown[]): SprinkleRow[] =>
    sql<{ name: string; owner: string | null; facts: string }>(
      `SELECT name, owner, facts FROM sprinkles WHERE ${where} ORDER BY name`,
    )
      .all(...values)
      .map(({ facts, ...row }) => ({ ...row, ...JSON.parse(facts) }));

  return {
    all: () => select("1"),
    get: (name: string): SprinkleRow | undefined => select("name = ?", name)[0],

    put({ name, owner, ...facts }: SprinkleRow, at: number): void {
      sql(`INSERT INTO sprinkles (name, owner, facts, removedAt) VALUES (?, ?, ?, ?) ON CONFLICT DO
           UPDATE SET owner = excluded.owner, facts = excluded.facts, removedAt = excluded.removedAt`).run(
        name,
        owner,
        JSON.stringify(facts),
        exists({ name, owner, ...facts }) ? null : at,
      );
      sql(`DELETE FROM sprinkles WHERE name IN (SELECT name FROM sprinkles WHERE removedAt IS NOT NULL
           ORDER BY removedAt DESC LIMIT -1 OFFSET ${MAX_REMOVED})`).run();
    },

    stateOf(key: PageKey): string {
      const from = "name" in key ? "sprinkles WHERE name = @name" : "dips WHERE entry = @entry AND hash = @hash";
      return sql<{ state: string }>(`SELECT state FROM ${from}`).get(key)?.state ?? "null";
    },

    keep(key: PageKey, state: string): void {
      sql(
        "name" in key
          ? "UPDATE sprinkles SET state = @state WHERE name = @name"
          : "REPLACE INTO dips SELECT id, @hash, @state FROM entries WHERE id = @entry",
      ).run({ ...key, state });
    },
  };
}
