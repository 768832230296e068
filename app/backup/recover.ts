import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import Database from "better-sqlite3";
import { ParlorError } from "../contract/errors.ts";
import type { Home } from "../home.ts";
import { backedUpAt, findDamage } from "../store/damage.ts";
import { lockHome } from "../store/lock.ts";
import { onceReleased } from "../store/once-released.ts";
import { syncFile, syncFolder } from "../store/write-atomically.ts";
import { unlessGone } from "../system-errors.ts";
import { letGo } from "./let-go.ts";

/** What was done or revoked after the backup is not known, so nothing starts, and nothing is allowed, on its word. */
const DISTRUST = "UPDATE agents SET held = 1; DELETE FROM grants;";

/** Sets a damaged database aside and puts the automatic backup in its place. Returns what to tell the user. */
export async function recover(home: Home): Promise<string> {
  const lock = existsSync(home.private) ? lockHome(home) : undefined;
  using _ = { [Symbol.dispose]: () => lock?.release() };
  if (!findDamage(home)) throw new ParlorError("refused", "The database is not damaged, so it was left alone.");

  const madeAt = backedUpAt(home);
  const replacement = `${home.database}.recovered`;
  const isUsable = madeAt !== undefined && (await prepare(home.automaticBackup, replacement));
  const kept = join(home.damaged, new Date().toISOString().replaceAll(":", "-"));
  await mkdir(kept, { recursive: true, mode: 0o700 });
  const companions = [`${home.database}-wal`, `${home.database}-shm`, ...(isUsable ? [] : [home.automaticBackup])];
  // The database goes first: until the last step, a crash leaves a home that still counts as damaged.
  for (const path of [home.database, ...companions]) await unlessGone(rename(path, join(kept, basename(path))));
  if (isUsable) await onceReleased(() => rename(replacement, home.database));
  await syncFolder(home.private);

  return [
    isUsable
      ? `Went back to the automatic backup of ${madeAt}. Each cone waits for your next message, and asks again for what you had allowed with Always.`
      : "There is no usable automatic backup, so Parlor starts with no conversations. Settings, keys and files are as they were.",
    `The damaged database is kept in ${kept}.`,
  ].join("\n");
}

/** False if the backup is damaged too. */
async function prepare(backup: string, replacement: string): Promise<boolean> {
  for (const suffix of ["", "-wal", "-shm"]) await rm(replacement + suffix, { force: true });
  if (findDamage({ database: backup, automaticBackup: backup })) return false;
  await copyFile(backup, replacement);
  const db = new Database(replacement);
  try {
    letGo(db);
    db.exec(DISTRUST);
  } finally {
    db.close();
  }
  await syncFile(replacement);
  return true;
}
