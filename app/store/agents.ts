import type { DraftBlock } from "../contract/agents.ts";
import type { Mode, ThinkingLevel } from "../contract/choices.ts";
import type { Store } from "./store.ts";
import { cachedRows } from "./updater.ts";

export interface AgentRow {
  id: string;
  name: string;
  /** Null for a cone. */
  cone: string | null;
  folder: string;
  model: string | null;
  thinking: ThinkingLevel;
  mode: Mode;
  /** Where an accepted plan leads. */
  modeAfterPlan: Mode;
  archived: 0 | 1;
  createdAt: number;
  /** No input starts a run until the user sends or retries. */
  held: 0 | 1;
  head: number | null;
  run: number | null;
}

/** A cone is its own. */
export const coneOf = ({ id, cone }: AgentRow) => cone ?? id;

const COLUMNS = "id, name, cone, folder, model, thinking, mode, modeAfterPlan, archived, createdAt, held, head, run";

export function agentsTable(store: Store) {
  const { sql } = store;
  return {
    ...cachedRows<AgentRow>(store, "agents", COLUMNS),
    cones: () => sql<AgentRow>(`SELECT ${COLUMNS} FROM agents WHERE cone IS NULL ORDER BY rowid`).all(),
    /** Every cone, and the scoops that have not been dropped. */
    present: () =>
      sql<AgentRow>(`SELECT ${COLUMNS} FROM agents WHERE cone IS NULL OR NOT archived ORDER BY rowid`).all(),
    scoopIds: (cone: string) =>
      sql<{ id: string }>("SELECT id FROM agents WHERE cone = ?")
        .all(cone)
        .map(({ id }) => id),
    /** The cone's scoop that follows `after`, by id. The pluses make it a step along the ids, and not a sort of them. */
    scoopAfter: (cone: string, after: string) =>
      sql<string>("SELECT id FROM agents WHERE +cone = ? AND +id GLOB 'scoop:*' AND id > ? ORDER BY id LIMIT 1")
        .pluck()
        .get(cone, after),
    all: () => sql<AgentRow>(`SELECT ${COLUMNS} FROM agents ORDER BY rowid`).all(),

    insert(
      agent: Pick<AgentRow, "id" | "name" | "folder" | "model" | "thinking" | "mode" | "modeAfterPlan" | "createdAt">,
    ) {
      sql(`INSERT INTO agents (id, name, folder, model, thinking, mode, modeAfterPlan, createdAt)
           VALUES (@id, @name, @folder, @model, @thinking, @mode, @modeAfterPlan, @createdAt)`).run(agent);
    },

    delete(id: string) {
      sql("DELETE FROM agents WHERE id = ?").run(id);
    },

    saveDraft(id: string, draft: DraftBlock[] | null) {
      sql("UPDATE agents SET draft = @draft WHERE id = @id AND draft IS NOT @draft").run({
        id,
        draft: draft && JSON.stringify(draft),
      });
    },

    savedDraft(id: string): DraftBlock[] {
      return JSON.parse(sql<{ draft: string | null }>("SELECT draft FROM agents WHERE id = ?").get(id)?.draft ?? "[]");
    },
  };
}
