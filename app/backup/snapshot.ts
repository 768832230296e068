import Database from "better-sqlite3";
import { asStorageError } from "../store/storage-error.ts";

/** How the process that takes a snapshot says that the database is damaged. */
export const EXIT_DAMAGED = 2;

/** One read transaction, so the copy is the database as it was at one commit. Damage makes it fail. */
export function takeSnapshot(database: string, copy: string): void {
  let db: Database.Database | undefined;
  try {
    db = new Database(database, { readonly: true });
    db.prepare("VACUUM INTO ?").run(copy);
  } catch (error) {
    throw asStorageError(error);
  } finally {
    db?.close();
  }
}
