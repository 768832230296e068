import type { Store } from "./store.ts";

type Identified = { id: string | number };
type Change<Row> = Partial<Omit<Row, "id">>;

const given = (change: object) => Object.entries(change).filter(([, value]) => value !== undefined);

/** A table's `update`: sets the given columns of one row, and leaves those that are `undefined`. */
export function updater<Row extends Identified>(sql: Store["sql"], table: string) {
  return (id: Row["id"], change: Change<Row>): void => {
    const columns = given(change);
    const names = columns.map(([name]) => `${name} = ?`).join(", ");
    const values = columns.map(([, value]) => value);
    if (names) sql(`UPDATE ${table} SET ${names} WHERE id = ?`).run(values, id);
  };
}

/** `get` and `update` for a table that every step reads and writes, and whose rows no trigger alters. */
export function cachedRows<Row extends Identified>({ sql, cached }: Store, table: string, columns = "*") {
  const key = `${table}.id` as const;
  const select = `SELECT ${columns} FROM ${table} WHERE id = ?`;
  const write = updater<Row>(sql, table);
  const get = (id: Row["id"]) => cached(key, id, () => sql<Row>(select).get(id));
  return {
    get,
    update(id: Row["id"], change: Change<Row>): void {
      const before = get(id);
      write(id, change);
      // What the row now holds is known, so the next reader need not ask.
      cached(key, id, () => before && { ...before, ...Object.fromEntries(given(change)) });
    },
  };
}
