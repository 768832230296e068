import type { Answer, Pending } from "../contract/pending.ts";
import type { Store } from "./store.ts";

export interface Wait extends Pending {
  answer: Answer | null;
}

type WaitRow = Omit<Wait, "id" | "question" | "answer"> & { id: number; question: string; answer: string | null };

const PREFIX = "ask-";

function read({ id, question, answer, ...row }: WaitRow): Wait {
  return { ...row, id: PREFIX + id, question: JSON.parse(question), answer: answer ? JSON.parse(answer) : null };
}

const numberOf = (id: string) => (id.startsWith(PREFIX) ? id.slice(PREFIX.length) : null);

export function waitsTable({ sql, cached }: Store) {
  const select = (where: string, ...values: unknown[]) =>
    sql<WaitRow>(`SELECT * FROM waits WHERE ${where}`)
      .all(...values)
      .map(read)
      .sort((a, b) => a.askedAt - b.askedAt);
  return {
    get: (id: string): Wait | undefined => select("id = ?", numberOf(id))[0],
    ofCall: (call: string) => select("call = ?", call),
    /** Those of this call and its neighbours. Ids are `entry.block`, and `/` sorts just after `.`. */
    ofSameReply: (call: string) =>
      select("call > ? AND call < ?", ...[".", "/"].map((end) => call.replace(/\..*/, end))),
    open: () => select("answer IS NULL"),
    /** Those that hold up one of this agent's calls. */
    parking: (agent: string): readonly Wait[] =>
      cached("waits.agent", agent, () => select("answer IS NULL AND agent = ? AND call IS NOT NULL", agent)),

    insert: ({ question, ...wait }: Omit<Pending, "id">) =>
      read(
        sql(`INSERT INTO waits (agent, call, question, askedAt, expiresAt)
             VALUES (@agent, @call, @question, @askedAt, @expiresAt) RETURNING *`).get({
          ...wait,
          question: JSON.stringify(question),
        }) as WaitRow,
      ),

    answer(id: string, answer: Answer) {
      sql("UPDATE waits SET answer = ? WHERE id = ?").run(JSON.stringify(answer), numberOf(id));
    },
  };
}
