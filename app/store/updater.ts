import type { Store } from "./store.ts";

/** A table's `update`: sets the given columns of one row, and leaves those that are `undefined`. */
export function updater<Row extends { id: string | number }>(sql: Store["sql"], table: string) {
  return (id: Row["id"], change: Partial<Omit<Row, "id">>): void => {
    const columns = Object.entries(change).flatMap(([name, value]) =>
      value === undefined ? [] : `${name} = @${name}`,
    );
    if (columns.length > 0) sql(`UPDATE ${table} SET ${columns.join(", ")} WHERE id = @id`).run({ ...change, id });
  };
}
