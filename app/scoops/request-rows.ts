import type { ReportStatus } from "../contract/scoops.ts";
import type { Store } from "../store/store.ts";
import { updater } from "../store/updater.ts";

/** Work that someone gave a scoop. The user's own chat with it is not a request. */
export interface RequestRow {
  /** Its input. */
  id: number;
  scoop: string;
  /** The agent that is told of the answer. */
  asker: string | null;
  /** Telling it starts no run. */
  quiet: 0 | 1;
  status: ReportStatus | null;
  report: string | null;
  /** The run that answered it; null if it never reached one. */
  answeredIn: number | null;
  /** Held back by a mute or a wait. */
  kept: 0 | 1;
  /** The lick that carried the report, or the call that fetched it. */
  lick: string | null;
  /** Its file is known to be written. */
  filed: 0 | 1;
}

export type Report = RequestRow & { status: ReportStatus; report: string };
export type RequestRows = ReturnType<typeof requestRows>;

export function requestRows({ sql }: Store) {
  const select = <Row = Report>(where: string, ...values: unknown[]) =>
    sql<Row>(`SELECT * FROM scoop_requests WHERE ${where}`).all(...values);
  return {
    get: (id: number): RequestRow | undefined => select<RequestRow>("id = ?", id)[0],
    open: (scoop: string) => select<RequestRow>("scoop = ? AND status IS NULL ORDER BY id", scoop),
    kept: (scoop: string, asker: string) => select("scoop = ? AND asker = ? AND kept ORDER BY id", scoop, asker),
    told: (scoop: string, lick: string) => select("scoop = ? AND lick = ? ORDER BY id", scoop, lick),
    carriedBy: (carriers: string[]) => select("lick IN (SELECT value FROM json_each(?))", JSON.stringify(carriers)),
    latest: (scoop: string): Report | undefined =>
      select("scoop = ? AND status IS NOT NULL ORDER BY id DESC LIMIT 1", scoop)[0],
    /** Requests that one run answered share their report, which is listed once. */
    newest: (scoop: string, limit: number) =>
      select("scoop = ? AND answeredIn IS NOT NULL GROUP BY answeredIn ORDER BY id DESC LIMIT ?", scoop, limit),
    unfiled: () => select("filed = 0 AND status IS NOT NULL"),

    /** Reports whose lick the asker has not read yet. */
    unread: (scoop: string, asker: string) =>
      select(
        "scoop = ? AND asker = ? AND lick IN (SELECT 'lk-' || id FROM licks WHERE agent = ? AND fate = 'waiting') ORDER BY id",
        scoop,
        asker,
        asker,
      ),

    insert(request: Pick<RequestRow, "id" | "scoop" | "asker">) {
      sql("INSERT OR IGNORE INTO scoop_requests (id, scoop, asker) VALUES (@id, @scoop, @asker)").run(request);
    },

    delete: (id: number) => void sql("DELETE FROM scoop_requests WHERE id = ?").run(id),
    update: updater<RequestRow>(sql, "scoop_requests"),
  };
}
