import type Database from "better-sqlite3";

/** Far more agents than are at work at once. */
const MAX_KEYS_PER_COLUMN = 1_000;

/**
 * Keeps what `load` makes of the rows whose `column`, as `table.name`, is `key`. Triggers forget it whenever one of
 * those rows changes, whoever changes it. A column has one such reader, and what it returns must not be altered.
 */
export type Cached = <Value>(column: `${string}.${string}`, key: string | number, load: () => Value) => Value;

export function openRowCache(db: Database.Database) {
  const columns = new Map<string, Map<unknown, unknown>>();
  db.function("forget_cached", (column, key) => void columns.get(column as string)?.delete(key));

  function watch(column: string): Map<unknown, unknown> {
    const [table, name] = column.split(".");
    const forget = (row: string) => `SELECT forget_cached('${column}', ${row}.${name});`;
    const steps = { INSERT: forget("new"), UPDATE: forget("old") + forget("new"), DELETE: forget("old") };
    for (const [change, step] of Object.entries(steps))
      db.exec(`CREATE TEMP TRIGGER IF NOT EXISTS "${column} ${change}" AFTER ${change} ON ${table} BEGIN ${step} END`);
    const values = new Map();
    columns.set(column, values);
    return values;
  }

  const cached: Cached = <Value>(column: string, key: unknown, load: () => Value) => {
    const values = columns.get(column) ?? watch(column);
    if (values.size > MAX_KEYS_PER_COLUMN) values.clear();
    if (!values.has(key)) values.set(key, Object.freeze(load()));
    return values.get(key) as Value;
  };

  /** After a rollback, which fires no trigger and may have undone some. */
  return { cached, forgetAll: () => columns.clear() };
}
