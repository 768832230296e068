/**
 * Triggers that keep every blob which a table's rows name. `column` holds JSON with `"blob": "<hash>"` at any depth,
 * and the table needs a rowid. Migrations are built from this, so like them it never changes once released.
 */
export function namesBlobs(table: string, column: string): string {
  const names = (row: string) => `instr(${row}.${column}, '"blob":')`;
  const keep = `INSERT OR IGNORE INTO blob_uses
    SELECT '${table}', new.rowid, value FROM json_tree(new.${column}) WHERE key = 'blob' AND type = 'text';`;
  const release = `DELETE FROM blob_uses WHERE source = '${table}' AND row = old.rowid;`;
  return `
CREATE TRIGGER ${table}_keep_blobs AFTER INSERT ON ${table} WHEN ${names("new")} BEGIN ${keep} END;
CREATE TRIGGER ${table}_release_blobs AFTER DELETE ON ${table} WHEN ${names("old")} BEGIN ${release} END;
CREATE TRIGGER ${table}_change_blobs AFTER UPDATE OF ${column} ON ${table} WHEN ${names("old")} OR ${names("new")}
BEGIN ${release} ${keep} END;
`;
}
