import { lstatSync, readdirSync, type Stats } from "node:fs";
import { dirname, join, sep } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import { slices } from "../slices.ts";
import type { Store } from "../store/store.ts";
import { attempt } from "../system-errors.ts";

/** Each is a row, and all are looked at on every start. */
const MAX_WATCHED_FILES = 200_000;
const ROWS_PER_PAGE = 5_000;

export interface FileChange {
  path: string;
  /** Null: it is gone. */
  stamp: string | null;
  /** By the system's clock. */
  at: number;
  isNew: boolean;
  ownHash: string | null;
}

export interface FileFilter {
  skips(path: string): boolean;
  matches(file: string): boolean;
}

type Known = Pick<FileChange, "path" | "stamp" | "ownHash">;

/** What cannot be looked at is as good as gone. */
const statsOf = (path: string) => attempt(() => lstatSync(path, { throwIfNoEntry: false }));
const stampOf = ({ size, mtimeMs, ino }: Stats) => `${size} ${mtimeMs} ${ino}`;

/** One watch's memory of its files. Comparing it with the disk finds every change, whatever events were missed. */
export function watchedFiles({ sql }: Store, watch: number) {
  const COLUMNS = "SELECT path, stamp, ownHash FROM watched_files WHERE watch = ?";

  function* knownUnder(top: string): Generator<Known> {
    yield* sql<Known>(`${COLUMNS} AND path = ?`).all(watch, top);
    const below = join(top, sep);
    const page = sql<Known>(`${COLUMNS} AND path > ? AND path < ? ORDER BY path LIMIT ${ROWS_PER_PAGE}`);
    for (let after: string | undefined = below; after !== undefined; ) {
      const found: Known[] = page.all(watch, after, `${below}\u{10FFFF}`);
      yield* found;
      after = found[ROWS_PER_PAGE - 1]?.path;
    }
  }

  return {
    async compare(tops: Iterable<string>, filter: FileFilter, signal: AbortSignal): Promise<FileChange[]> {
      const changes = new Map<string, FileChange>();
      let files = 0;
      const breathe = slices(signal);

      for (const top of tops) {
        const known = new Map<string, Known>();
        for (const row of knownUnder(top)) {
          known.set(row.path, row);
          await breathe();
        }
        const ahead = [top];
        for (let path = ahead.pop(); path !== undefined; path = ahead.pop()) {
          await breathe();
          const stats = filter.skips(path) ? undefined : statsOf(path);
          if (stats?.isDirectory()) {
            for (const name of attempt(() => readdirSync(path)) ?? []) ahead.push(join(path, name));
          } else if (stats && filter.matches(path)) {
            if (++files > MAX_WATCHED_FILES) throw tooManyFiles();
            const { stamp: before = null, ownHash = null } = known.get(path) ?? {};
            const stamp = stampOf(stats);
            if (stamp !== before)
              changes.set(path, { path, stamp, at: stats.ctimeMs, isNew: before === null, ownHash });
            known.delete(path);
          }
        }
        for (const { path, stamp } of known.values()) {
          await breathe();
          const at = statsOf(dirname(path))?.ctimeMs ?? statsOf(dirname(top))?.ctimeMs ?? Date.now();
          if (stamp !== null) changes.set(path, { path, stamp: null, at, isNew: false, ownHash: null });
        }
      }
      return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
    },

    remember({ path, stamp }: FileChange): void {
      if (stamp === null) sql("DELETE FROM watched_files WHERE watch = ? AND path = ?").run(watch, path);
      else sql("INSERT OR REPLACE INTO watched_files VALUES (?, ?, ?, NULL)").run(watch, path, stamp);
    },

    expect(path: string, hash: string): void {
      sql(`INSERT INTO watched_files VALUES (?, ?, NULL, ?)
           ON CONFLICT DO UPDATE SET ownHash = excluded.ownHash`).run(watch, path, hash);
    },
  };
}

const tooManyFiles = () =>
  new ParlorError("refused", `it matches more than ${MAX_WATCHED_FILES} files; narrow its path or its glob`);
