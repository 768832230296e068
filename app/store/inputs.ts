import type { Delivery } from "../contract/agents.ts";
import type { InputBody } from "../contract/entries.ts";
import type { Store } from "./store.ts";
import { updater } from "./updater.ts";

/** What began a chain of work. Whatever an input sets going inherits it. */
export interface Root {
  /** The input at the start of the chain. */
  root: number;
  /** `user`, or the event source that began it, such as `cron:brief`. */
  origin: string;
}

/** A placed input is settled once its run has ended. */
export interface InputRow extends Root {
  id: number;
  agent: string;
  requestId: string | null;
  /** `user`, or whatever else sent it. */
  sender: string;
  /** The call that sent it. */
  cause: string | null;
  /** The entry that it becomes. */
  body: InputBody;
  delivery: Delivery;
  /** 0: it joins the next run, and starts none. */
  wakes: 0 | 1;
  /** 1: Stop does not withdraw it, and only keeps it from waking the agent. */
  survivesStop: 0 | 1;
  state: "queued" | "placed" | "withdrawn";
  /** 1: it was withdrawn, and its text waits for a composer to collect it. */
  returned: 0 | 1;
  run: number | null;
  at: number;
}

type StoredInput = Omit<InputRow, "body" | "root"> & { body: string; root: number | null };
export type NewInput = Omit<InputRow, "id" | "state" | "returned" | "run" | "root"> & { root: number | null };

const read = ({ body, root, ...row }: StoredInput): InputRow => ({
  ...row,
  root: root ?? row.id,
  body: JSON.parse(body),
});

export function inputsTable({ sql, cached }: Store) {
  const select = (where: string, value: unknown) =>
    sql<StoredInput>(`SELECT * FROM inputs WHERE ${where} ORDER BY +id`).all(value).map(read);
  return {
    get: (id: number): InputRow | undefined => select("id = ?", id)[0],
    withRequestId: (id: string): InputRow | undefined => select("requestId = ?", id)[0],
    placedIn: (run: number) => select("run = ?", run),
    queued: (agent: string): readonly InputRow[] =>
      cached("inputs.agent", agent, () => select("agent = ? AND state = 'queued'", agent)),
    returned: (agent: string) => select("agent = ? AND returned = 1", agent),

    /** Without a root, it is its own. */
    insert: (input: NewInput) =>
      read(
        sql(`INSERT INTO inputs (agent, requestId, sender, cause, root, origin, body, delivery, wakes, survivesStop, at)
             VALUES (@agent, @requestId, @sender, @cause, @root, @origin, @body, @delivery, @wakes, @survivesStop, @at)
             RETURNING *`).get({ ...input, body: JSON.stringify(input.body) }) as StoredInput,
      ),

    update: updater<Omit<InputRow, "body">>(sql, "inputs"),
  };
}
