import type Database from "better-sqlite3";
import { ParlorError } from "../contract/errors.ts";
import { MIGRATIONS } from "./migrations/index.ts";

/** Brings a database up to date, wholly or not at all. One from a newer Parlor is not written to at all. */
export function migrate(db: Database.Database, migrations: readonly string[] = MIGRATIONS): void {
  const version = db.pragma("user_version", { simple: true }) as number;
  if (version > migrations.length) {
    throw new ParlorError(
      "refused",
      `This home was last opened by a newer Parlor (format ${version}; this one reads up to ${migrations.length}). Update Parlor to open it.`,
    );
  }
  // A round changes a dozen pages by a few bytes each, and all of each is flushed. Only a new file takes this.
  db.pragma("page_size = 2048");
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = FULL");
  // On macOS a plain flush stops at the drive's own cache. Elsewhere this changes nothing.
  db.pragma("fullfsync = ON");
  db.pragma("foreign_keys = ON");
  // 4 MB. The library's 16 would fill with pages that were written once, and that the system has cached as well.
  db.pragma("cache_size = -4000");
  // Otherwise each savepoint of a large batch copies the pages that it changes to a file outside the home.
  db.pragma("temp_store = MEMORY");
  if (version === migrations.length) return;
  db.transaction(() => {
    for (const migration of migrations.slice(version)) db.exec(migration);
    db.pragma(`user_version = ${migrations.length}`);
  })();
}
