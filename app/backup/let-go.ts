import type Database from "better-sqlite3";
import { migrate } from "../store/migrate.ts";

/**
 * The home that was backed up has since gone on, or still runs. So the processes that it recorded are not ours to end,
 * and what it was about to do may have been done: that waits for the user.
 */
const LET_GO = `
  DELETE FROM process_groups;
  DELETE FROM journal_commands;
  DELETE FROM rewinds WHERE state NOT IN ('done', 'undone');
  DELETE FROM compactions WHERE summary IS NULL;
  UPDATE runs SET state = 'stopping', resumes = 0 WHERE state = 'running';
  UPDATE agents SET held = 1
  WHERE run IN (SELECT id FROM runs WHERE state = 'stopping') OR id IN (SELECT agent FROM inputs WHERE state = 'queued' AND wakes);
  -- The end of its background command would wake a scoop.
  UPDATE agents SET held = 1 WHERE cone IS NOT NULL AND id IN (SELECT agent FROM background_commands);
  -- A stopped scoop's report, or the end of a wait, would wake the cone.
  UPDATE agents SET held = 1 WHERE id IN (SELECT cone FROM agents WHERE held UNION SELECT agent FROM scoop_waits);`;

/** Brings a backup's database up to date, and makes it safe to open. */
export function letGo(db: Database.Database): void {
  migrate(db);
  db.exec(LET_GO);
}
