import Database from "better-sqlite3";
import { ParlorError } from "../contract/errors.ts";
import type { Home } from "../home.ts";
import { asStorageError } from "./storage-error.ts";

/** Makes this process the home's only host. The system releases the lock however the process ends. */
export function lockHome(home: Home): { release(): void } {
  let db: Database.Database | undefined;
  try {
    db = new Database(home.lock, { timeout: 0 });
    // No journal file, so that the lock can be had on a full disk.
    db.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return { release: db.close.bind(db) };
  } catch (error) {
    db?.close();
    if (!(error instanceof Database.SqliteError && error.code === "SQLITE_BUSY")) throw asStorageError(error);
    throw new ParlorError("refused", `Parlor is already running on ${home.root}: use that one, or quit it first.`);
  }
}
