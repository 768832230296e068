import type { MemorySource } from "../contract/memory.ts";
import type { RefinedPart, Refinement } from "../contract/refine.ts";
import type { Store } from "../store/store.ts";

/** Older ones are kept, and can still be named by id. */
const MAX_LISTED = 200;

/** One thing, whole, before and after. Null where it does not exist. */
export interface Change {
  target: RefinedPart["target"];
  /** A skill's name or a note's id. Empty for the instructions, and for a note that has no id yet. */
  name: string;
  before: string | null;
  after: string | null;
  /** What else it takes to make the note. */
  note?: { tags: string[]; source: MemorySource };
}

export interface RefinementRow extends Omit<Refinement, "acceptedAt"> {
  call: string;
  changes: Change[];
  acceptedAt: number | null;
}

type Stored<Row> = Omit<Row, "parts" | "changes"> & { parts: string; changes: string };

const SHOWN = "id, cone, summary, parts, acceptedAt, rolledBackAt";

export type RefinementRows = ReturnType<typeof refinementRows>;

export function refinementRows({ sql }: Store) {
  const accepted = (where: string, value: unknown): Refinement[] =>
    sql<Omit<Stored<Refinement>, "changes">>(
      `SELECT ${SHOWN} FROM refinements WHERE ${where} AND acceptedAt IS NOT NULL
       ORDER BY acceptedAt DESC, id DESC LIMIT ${MAX_LISTED}`,
    )
      .all(value)
      .map((row) => ({ ...row, parts: JSON.parse(row.parts) }));

  return {
    list: (cone: string) => accepted("cone = ?", cone),
    accepted: (id: number): Refinement | undefined => accepted("id = ?", id)[0],
    /** The calls that proposed those which are in force. */
    inForce: (cone: string) =>
      sql<Pick<RefinementRow, "call" | "summary">>(
        "SELECT call, summary FROM refinements WHERE cone = ? AND acceptedAt IS NOT NULL AND rolledBackAt IS NULL",
      ).all(cone),

    get(id: number): RefinementRow | undefined {
      const row = sql<Stored<RefinementRow>>("SELECT * FROM refinements WHERE id = ?").get(id);
      return row && { ...row, parts: JSON.parse(row.parts), changes: JSON.parse(row.changes) };
    },

    propose({
      cone,
      call,
      summary,
      parts,
      changes,
    }: Omit<RefinementRow, "id" | "acceptedAt" | "rolledBackAt">): number {
      const insert = sql("INSERT INTO refinements (cone, call, summary, parts, changes) VALUES (?, ?, ?, ?, ?)");
      return Number(insert.run(cone, call, summary, JSON.stringify(parts), JSON.stringify(changes)).lastInsertRowid);
    },

    /** `made` is the snapshot that a roll back starts from. */
    accept: (id: number, made: Change[], at: number) =>
      sql("UPDATE refinements SET changes = ?, acceptedAt = ? WHERE id = ?").run(JSON.stringify(made), at, id),
    markRolledBack: (id: number, at: number) => sql("UPDATE refinements SET rolledBackAt = ? WHERE id = ?").run(at, id),
    delete: (id: number) => sql("DELETE FROM refinements WHERE id = ?").run(id),
  };
}
