import { join, relative } from "node:path";
import type Database from "better-sqlite3";
import { isInside } from "../policy/paths.ts";
import type { Brief } from "../scoops/scoop-rows.ts";

/** The real paths of the home that was backed up, and of the one restored. */
export interface Move {
  from: string | undefined;
  to: string;
}

/** Makes a database at home in another folder. */
export function rehome(db: Database.Database, { from, to }: Move): void {
  if (from === undefined || from === to) return;
  rehomeScoops(db, from, to);
  db.prepare(`
    INSERT OR REPLACE INTO facts SELECT 'formerHomes', json_insert(
      coalesce((SELECT value FROM facts WHERE name = 'formerHomes'), '[]'),
      '$[#]', json_object('path', ?, 'through', coalesce(max(id), 0)))
    FROM entries`).run(from);
}

/** Scoops were given their own folder and shared/ by path. In another home, those must not be the original's. */
function rehomeScoops(db: Database.Database, from: string, to: string): void {
  const moved = (path: string) => (isInside(from, path) ? join(to, relative(from, path)) : path);
  const scoops = db
    .prepare<[], { id: string; folder: string; brief: string }>(
      "SELECT id, folder, brief FROM scoops JOIN agents USING (id)",
    )
    .all();
  const setBrief = db.prepare("UPDATE scoops SET brief = ? WHERE id = ?");
  const setFolder = db.prepare("UPDATE agents SET folder = ? WHERE id = ?");
  db.transaction(() => {
    for (const scoop of scoops) {
      const brief: Brief = JSON.parse(scoop.brief);
      const { visible, writable } = brief.reach;
      const reach = { ...brief.reach, visible: visible.map(moved), writable: writable.map(moved) };
      setBrief.run(JSON.stringify({ ...brief, reach }), scoop.id);
      setFolder.run(moved(scoop.folder), scoop.id);
    }
  })();
}
