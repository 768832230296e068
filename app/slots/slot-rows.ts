import type { NewSlot } from "../contract/slots.ts";
import type { Core } from "../engine/core.ts";
import { type Slot, TRANSCRIPT } from "./slot.ts";

/** Of all agents together: four slots of the largest size. Past it the oldest go. */
export const MAX_STORED_BYTES = 8 * 1024 ** 3;
/** Cut output is kept unasked, so an agent's gets less room, and never pushes out what was loaded. */
export const MAX_OUTPUTS = { bytes: 256 * 1024 ** 2, count: 500 };

/** Default: `input`. */
export type KeptSlot = NewSlot & { kind?: "input" | "output" };

export interface SlotSummary {
  name: string;
  source: string;
  bytes: number;
  lines: number;
  files: number;
}

interface Row extends SlotSummary {
  id: number;
  entry: number | null;
}

const SUMMARY = "id, entry, name, source, bytes, lines, files";

/** `onReleased` is told of each blob that a deleted row named. */
export function slotRows(
  { store: { sql }, entries, agents }: Pick<Core, "store" | "entries" | "agents">,
  onReleased: (blob: string) => void,
) {
  const rowsOf = (agent: string) =>
    sql<Row>(`SELECT ${SUMMARY} FROM slots WHERE agent = ? AND name <> '${TRANSCRIPT}' ORDER BY id DESC`).all(agent);

  /** A slot belongs to the branch on which it was made, so a rewind hides it and an undo brings it back. */
  const isOn = (agent: string, { entry }: Row) =>
    entry === null || entries.newestThrough(agents.get(agent)?.head ?? null, entry) === entry;

  function remove(where: string, ...values: unknown[]) {
    const gone = sql<{ blob: string }>(`DELETE FROM slots WHERE ${where} RETURNING content ->> 'blob' AS blob`);
    for (const { blob } of gone.all(...values)) onReleased(blob);
  }

  function makeRoom(agent: string) {
    remove(
      `id IN (SELECT id FROM (
         SELECT id, sum(bytes) OVER newer AS bytes, count(*) OVER newer AS count FROM slots
         WHERE agent = ? AND kind = 'output' WINDOW newer AS (ORDER BY id DESC)
       ) WHERE bytes > ${MAX_OUTPUTS.bytes} OR count > ${MAX_OUTPUTS.count})`,
      agent,
    );
    remove(`content ->> 'blob' IN (SELECT blob FROM (
      SELECT content ->> 'blob' AS blob, sum(max(bytes)) OVER (ORDER BY min(kind = 'output'), max(id) DESC) AS bytes
      FROM slots GROUP BY 1
    ) WHERE bytes > ${MAX_STORED_BYTES})`);
  }

  return {
    /** Newest first. */
    list(agent: string): SlotSummary[] {
      const byName = Map.groupBy(rowsOf(agent), ({ name }) => name);
      return [...byName.values()].flatMap((rows) => rows.find((row) => isOn(agent, row)) ?? []);
    },

    get(agent: string, name: string): Slot | undefined {
      const named = sql<Row>(`SELECT ${SUMMARY} FROM slots WHERE agent = ? AND name = ? ORDER BY id DESC`);
      const row = named.all(agent, name).find((one) => isOn(agent, one));
      const stored = sql<{ content: string; layout: string }>("SELECT content, layout FROM slots WHERE id = ?");
      const found = row && stored.get(row.id);
      if (!row || !found) return undefined;
      const { source, bytes, lines } = row;
      return { name, source, bytes, lines, ...JSON.parse(found.content), ...JSON.parse(found.layout) };
    },

    insert(agent: string, { name, source, kind = "input", content }: KeptSlot): void {
      const { blob, base, bytes, lines, members, marks, lacks } = content;
      if (name === TRANSCRIPT) remove("agent = ? AND name = ?", agent, name);
      sql(`INSERT INTO slots (agent, entry, name, kind, source, bytes, lines, files, content, layout)
           VALUES (@agent, @entry, @name, @kind, @source, @bytes, @lines, @files, @content, @layout)`).run({
        ...{ agent, name, kind, source, bytes, lines },
        entry: agents.get(agent)?.head ?? null,
        files: members.filter(({ file }) => file !== null).length,
        content: JSON.stringify({ blob, base }),
        layout: JSON.stringify({ members, marks, lacks }),
      });
      makeRoom(agent);
    },

    /** An agent that starts from a place in another's conversation has the slots that the other had there. */
    inherit(agent: string): void {
      const head = agents.get(agent)?.head;
      const owner = head ? entries.ownerOf(head) : undefined;
      if (!owner || owner === agent || rowsOf(agent).length > 0) return;
      const columns = "entry, name, kind, source, bytes, lines, files, content, layout";
      for (const row of rowsOf(owner).reverse()) {
        if (isOn(agent, row))
          sql(`INSERT INTO slots (agent, ${columns}) SELECT ?, ${columns} FROM slots WHERE id = ?`).run(agent, row.id);
      }
    },
  };
}
