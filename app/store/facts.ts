import type { Store } from "./store.ts";

/** Single values that belong to the home as a whole. */
interface Facts {
  activeCone: string;
  conesCreated: number;
  lastGoodSettings: string;
  /** Each home that it was restored from, with the newest entry that was written there. */
  formerHomes: { path: string; through: number }[];
  journalCollectedAt: number;
  /** The time of the newest change that the file journal has dropped. */
  journalForgotUntil: number;
  /** By address and model: what the price catalog last said, as JSON. */
  prices: Record<string, string>;
  /** The newest entry that the search index has seen. */
  indexedThrough: number;
  /** Of the Parlor that last opened it. */
  version: string;
  /** A hash of each problem in licks/ that an agent has been told of. */
  lickProblems: string[];
  /** By cone: what the window showed when the user last wrote from one. */
  screenPages: [cone: string, page: string][];
  /** The port that `webhookPort: 0` was last given. */
  webhookPort: number;
  /** By model: the window that its provider named, and the one that we had assumed. */
  windows: Record<string, { size: number; insteadOf: number | null }>;
}

export function factsTable({ sql, cached }: Store) {
  return {
    get<Name extends keyof Facts>(name: Name): Facts[Name] | undefined {
      const row = cached("facts.name", name, () =>
        sql<{ value: string }>("SELECT value FROM facts WHERE name = ?").get(name),
      );
      return row && JSON.parse(row.value);
    },
    set<Name extends keyof Facts>(name: Name, value: Facts[Name]) {
      sql("INSERT OR REPLACE INTO facts VALUES (?, ?)").run(name, JSON.stringify(value));
    },
  };
}
