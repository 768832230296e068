import type { Store } from "./store.ts";

/** A call that has no result yet. */
export interface CallRow {
  agent: string;
  entry: number;
  block: number;
  /** The size to which its round's results may take the request. */
  maxTokens: number | null;
  /** JSON, set once its side effect may have begun. */
  intent: string | null;
}

const THIS_CALL = "agent = @agent AND entry = @entry AND block = @block";

export function callsTable({ sql }: Store) {
  return {
    open: (agent: string) => sql<CallRow>("SELECT * FROM calls WHERE agent = ? ORDER BY entry, block").all(agent),

    isOpen: (agent: string, call: string | undefined) =>
      sql("SELECT 1 FROM calls WHERE agent = ? AND entry || '.' || block = ?").get(agent, call ?? null) !== undefined,

    insert(call: Omit<CallRow, "intent">) {
      sql("INSERT INTO calls (agent, entry, block, maxTokens) VALUES (@agent, @entry, @block, @maxTokens)").run(call);
    },
    begin(call: CallRow, intent: unknown) {
      sql(`UPDATE calls SET intent = @intent WHERE ${THIS_CALL}`).run({
        ...call,
        intent: JSON.stringify(intent ?? null),
      });
    },
    close(call: CallRow) {
      sql(`DELETE FROM calls WHERE ${THIS_CALL}`).run(call);
    },
  };
}
