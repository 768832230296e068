import { hash } from "node:crypto";
import type { Fate } from "../contract/licks.ts";
import type { Store } from "../store/store.ts";
import { updater } from "../store/updater.ts";
import type { Content } from "./event.ts";

/** Senders repeat within days; this is months of a busy source, in a few megabytes. */
const MAX_RECEIPTS = 100_000;

export interface LickRow {
  id: number;
  agent: string | null;
  channel: string;
  source: string;
  at: number;
  fate: Exclude<Fate, "held">;
  note: string | null;
  quiet: 0 | 1;
  input: number | null;
  entry: number | null;
  mergedInto: number | null;
  wait: string | null;
  decidedIn: number | null;
  content: Content;
}

export type Queue = Pick<LickRow, "agent" | "channel" | "source">;
export type LickRows = ReturnType<typeof lickRows>;
type StoredRow = Omit<LickRow, "content"> & { content: string };
type NewRow = Queue & Pick<LickRow, "at" | "fate" | "note" | "quiet" | "mergedInto" | "content">;

export const lickId = (row: number) => `lk-${row}`;
const rowIdOf = (id: string) => Number(/^lk-(\d+)$/i.exec(id.trim())?.[1] ?? 0);

const IN_QUEUE = "fate = 'waiting' AND agent = @agent AND channel = @channel AND source = @source";
const read = (row: StoredRow): LickRow => ({ ...row, content: JSON.parse(row.content) });

export function lickRows({ sql }: Store) {
  const select = (where: string, values: unknown) =>
    sql<StoredRow>(`SELECT * FROM licks WHERE ${where}`).all(values).map(read);
  const update = updater<StoredRow>(sql, "licks");
  const receipt = ({ channel, source }: Queue, eventId: string) =>
    hash("sha256", JSON.stringify([channel, source, eventId]), "buffer").subarray(0, 16);

  return {
    named: (id: string): LickRow | undefined => select("id = ?", rowIdOf(id))[0],
    /** Without reading its content, which may name thousands of paths. */
    entryOf: (id: number) => sql<number | null>("SELECT entry FROM licks WHERE id = ?").pluck().get(id) ?? null,
    head: (queue: Queue): LickRow | undefined => select(`${IN_QUEUE} ORDER BY id LIMIT 1`, queue)[0],
    tail: (queue: Queue): LickRow | undefined => select(`${IN_QUEUE} ORDER BY id DESC LIMIT 1`, queue)[0],
    length: (queue: Queue) => sql<number>(`SELECT count(*) FROM licks WHERE ${IN_QUEUE}`).pluck().get(queue) ?? 0,
    newest: (limit: number) => select("1 ORDER BY id DESC LIMIT ?", limit),
    waitingFor: (agent: string) => select("fate = 'waiting' AND agent = ? ORDER BY id", agent),
    decidable: (agent: string) => select("agent = ? AND wait IS NOT NULL AND entry IS NOT NULL ORDER BY id", agent),

    /** How much of a queue its agent has been handed since an entry. */
    placedSince: (queue: Queue, entry: number) =>
      sql(`SELECT count(*) AS licks, total(octet_length(content)) AS bytes FROM licks
           WHERE agent = @agent AND entry > @since AND channel = @channel AND source = @source`).get({
        ...queue,
        since: entry,
      }) as { licks: number; bytes: number },

    insert(row: NewRow): LickRow {
      const { lastInsertRowid } = sql(`
        INSERT INTO licks (agent, channel, source, at, fate, note, quiet, mergedInto, content)
        VALUES (@agent, @channel, @source, @at, @fate, @note, @quiet, @mergedInto, @content)`).run({
        ...row,
        content: JSON.stringify(row.content),
      });
      return { ...row, id: Number(lastInsertRowid), input: null, entry: null, wait: null, decidedIn: null };
    },

    update: (id: number, { content, ...change }: Partial<LickRow>) =>
      update(id, { ...change, content: content && JSON.stringify(content) }),

    hold: (agent: string) => void sql("UPDATE licks SET quiet = 1 WHERE fate = 'waiting' AND agent = ?").run(agent),

    hasReceipt: (queue: Queue, eventId: string) =>
      sql("SELECT 1 FROM lick_receipts WHERE hash = ?").get(receipt(queue, eventId)) !== undefined,

    addReceipt(queue: Queue, eventId: string) {
      const { lastInsertRowid } = sql("INSERT INTO lick_receipts (hash) VALUES (?)").run(receipt(queue, eventId));
      sql("DELETE FROM lick_receipts WHERE id <= ?").run(Number(lastInsertRowid) - MAX_RECEIPTS);
    },
  };
}
