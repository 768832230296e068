import { ParlorError } from "../contract/errors.ts";
import type { Memory, MemorySource, NoteDraft } from "../contract/memory.ts";
import type { Core } from "../engine/core.ts";

/** All are listed at once, and weighed for each message. */
const MAX_MEMORIES = 2_000;
const MAX_TAGS = 8;
const MAX_TAG_CHARS = 40;

export interface StoredMemory extends Memory {
  /** Rises with each edit, so that an agent who has read it hears of the change. */
  version: number;
}

type Row = Omit<StoredMemory, "tags" | "source"> & { tags: string; source: string };

const read = (row: Row): StoredMemory => ({ ...row, tags: JSON.parse(row.tags), source: JSON.parse(row.source) });

/** A note as it is kept: trimmed, with its tags in lower case and without repeats. */
export function tidied({ text, tags, cone }: NoteDraft): NoteDraft {
  const names = tags.map((tag) =>
    tag
      .toWellFormed()
      .trim()
      .replace(/^#/, "")
      .replace(/[\s,]+/g, "-")
      .toLowerCase(),
  );
  const note = { text: text.toWellFormed().trim(), tags: [...new Set(names)].filter(Boolean), cone };
  if (!note.text) throw new ParlorError("invalid", "The note is empty.");
  if (note.tags.length > MAX_TAGS || note.tags.some((tag) => tag.length > MAX_TAG_CHARS))
    throw new ParlorError("invalid", `A note has at most ${MAX_TAGS} tags, of ${MAX_TAG_CHARS} characters each.`);
  return note;
}

/** The notes that outlast conversations. `onChange` is part of the transaction. */
export function openMemories(core: Core, onChange: () => void) {
  const { sql } = core.store;
  const select = (where: string, ...values: unknown[]) =>
    sql<Row>(`SELECT * FROM memories WHERE ${where} ORDER BY id DESC`)
      .all(...values)
      .map(read);

  function changed(row: Row | undefined): StoredMemory {
    if (!row) throw new ParlorError("not-found", "That note no longer exists.");
    onChange();
    core.events.toHost({ type: "memories" });
    return read(row);
  }

  const twinOf = ({ text, cone }: NoteDraft): StoredMemory | undefined =>
    select("text = ? AND (cone IS NULL OR cone IS ?)", text, cone)[0];

  function checkRoom() {
    if (sql(`SELECT 1 FROM memories LIMIT 1 OFFSET ${MAX_MEMORIES - 1}`).get())
      throw new ParlorError("refused", `Memory holds ${MAX_MEMORIES} notes already. Delete some in Settings first.`);
  }

  return {
    all: () => select("true"),
    get: (id: number): StoredMemory | undefined => select("id = ?", id)[0],
    /** Whether there has ever been a note, which an agent might have read. */
    everKept: () => sql("SELECT 1 FROM sqlite_sequence WHERE name = 'memories'").get() !== undefined,
    /** Newest first. */
    visibleTo: (cone: string) => select("cone IS NULL OR cone = ?", cone),
    /** The note that says the same to at least the same cones. */
    twinOf,
    checkRoom,

    /** `id` is that of a deleted note which is coming back. */
    add(note: NoteDraft, source: MemorySource, id: number | null = null): StoredMemory {
      const twin = twinOf(note);
      if (twin) return twin;
      checkRoom();
      return changed(
        sql<Row>("INSERT INTO memories (id, cone, text, tags, source) VALUES (?, ?, ?, ?, ?) RETURNING *").get(
          id,
          note.cone,
          note.text,
          JSON.stringify(note.tags),
          JSON.stringify(source),
        ),
      );
    },

    edit: (id: number, { cone, text, tags }: NoteDraft) =>
      changed(
        sql<Row>(`UPDATE memories SET cone = ?, text = ?, tags = ?, editedAt = ?, version = version + 1
                  WHERE id = ? RETURNING *`).get(cone, text, JSON.stringify(tags), core.clock.now(), id),
      ),

    delete: (id: number) => void changed(sql<Row>("DELETE FROM memories WHERE id = ? RETURNING *").get(id)),
  };
}
