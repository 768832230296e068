import { statSync } from "node:fs";
import Database from "better-sqlite3";
import type { Home } from "../home.ts";
import { asStorageError, isDamage } from "./storage-error.ts";

type Files = Pick<Home, "database" | "automaticBackup">;

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/** When the automatic backup was made, in words, if there is one. */
export function backedUpAt({ automaticBackup }: Files): string | undefined {
  return statOf(automaticBackup)?.mtime.toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}

/** SQLite would take a missing or emptied file for a new database, and the next backup would replace the good one. */
export function hasVanished({ database, automaticBackup }: Files): boolean {
  return !statOf(database)?.size && statOf(automaticBackup) !== undefined;
}

/** What is wrong with the database, if anything. It reads all of it, and changes nothing. */
export function findDamage(files: Files): string | undefined {
  if (hasVanished(files)) return "it is missing or empty";
  if (!statOf(files.database)) return undefined;
  let db: Database.Database | undefined;
  try {
    db = new Database(files.database, { readonly: true });
    const verdict = String(db.pragma("integrity_check(1)", { simple: true }));
    return verdict === "ok" ? undefined : verdict.split("\n").at(-1);
  } catch (error) {
    const explained = asStorageError(error);
    if (isDamage(explained)) return (error as Error).message;
    throw explained;
  } finally {
    db?.close();
  }
}
