import type { Delivery } from "../contract/agents.ts";
import type { Store } from "./store.ts";
import { updater } from "./updater.ts";

/** A placed input is settled once its run has ended. */
export interface InputRow {
  id: number;
  agent: string;
  requestId: string | null;
  text: string;
  delivery: Delivery;
  state: "queued" | "held" | "placed" | "withdrawn";
  run: number | null;
  at: number;
}

export function inputsTable({ sql }: Store) {
  return {
    get: (id: number) => sql<InputRow>("SELECT * FROM inputs WHERE id = ?").get(id),
    withRequestId: (id: string) => sql<InputRow>("SELECT * FROM inputs WHERE requestId = ?").get(id),
    placedIn: (run: number) => sql<InputRow>("SELECT * FROM inputs WHERE run = ? ORDER BY id").all(run),

    waiting: (agent: string) =>
      sql<InputRow>("SELECT * FROM inputs WHERE agent = ? AND state IN ('queued', 'held') ORDER BY +id").all(agent),

    insert: (input: Omit<InputRow, "id" | "state" | "run">) =>
      sql(`INSERT INTO inputs (agent, requestId, text, delivery, state, at)
           VALUES (@agent, @requestId, @text, @delivery, 'queued', @at) RETURNING *`).get(input) as InputRow,

    update: updater<InputRow>(sql, "inputs"),

    moveAll(agent: string, from: InputRow["state"], to: InputRow["state"]) {
      sql("UPDATE inputs SET state = ? WHERE agent = ? AND state = ?").run(to, agent, from);
    },
  };
}
