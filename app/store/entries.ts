import type { AssistantBody, Entry, EntryBody, ReplyBlock } from "../contract/entries.ts";
import type { Store } from "./store.ts";

export type StoredBody = Exclude<EntryBody, AssistantBody> | StoredReply | ContextBody | NoteBody;
export type StoredEntry<Body = StoredBody> = Entry<Body>;

export interface StoredReply extends AssistantBody<ReplyBlock & { wire?: unknown }> {
  /** The model reads this many tokens of the calls' results. It is stored so that it never reads them otherwise. */
  resultTokens?: number;
}

/** Fixes how requests begin from here on. Reasoning from before it is never sent again. */
export interface ContextBody {
  kind: "context";
  /** The system prompt, by section. */
  sections: Record<string, string>;
  tools: { name: string; description: string; parameters: Record<string, unknown> }[];
  /** Images from before it are never sent again either. */
  dropsImages?: true;
}

/** Parlor's own words to the model. With `section`, they replace that section of the system prompt. */
export interface NoteBody {
  kind: "note";
  text: string;
  section?: string;
}

export interface Link {
  id: number;
  parent: number | null;
  kind: StoredBody["kind"];
  /** The tokens that it adds to a request. */
  estimate: number;
}

interface Placement extends Pick<Link, "parent" | "estimate"> {
  agent: string;
  run: number | null;
  at: number;
  /** The size of a request that ends with it. */
  tokens: number;
}

interface Walk {
  /** Only entries newer than this. */
  after?: number;
  limit?: number;
  /** Ends with the first entry of this kind. */
  stopAt?: Link["kind"];
}

export function entriesTable({ sql }: Store) {
  return {
    insert(placement: Placement, body: StoredBody): StoredEntry {
      const { lastInsertRowid } = sql(`
        INSERT INTO entries (agent, parent, run, at, kind, estimate, tokens, body)
        VALUES (@agent, @parent, @run, @at, @kind, @estimate, @tokens, @body)`).run({
        ...placement,
        kind: body.kind,
        body: JSON.stringify(body),
      });
      return { ...body, id: Number(lastInsertRowid), run: placement.run, at: placement.at };
    },

    tokensAt: (id: number | null) =>
      sql<{ tokens: number }>("SELECT tokens FROM entries WHERE id = ?").get(id)?.tokens ?? 0,

    get<Body extends StoredBody = StoredBody>(id: number): StoredEntry<Body> {
      const row = sql<{ run: number | null; at: number; body: string }>(
        "SELECT run, at, body FROM entries WHERE id = ?",
      ).get(id);
      if (!row) throw new Error(`Entry ${id} is missing from the store.`);
      return Object.assign(JSON.parse(row.body), { id, run: row.run, at: row.at });
    },

    ownerOf: (id: number) => sql<{ agent: string }>("SELECT agent FROM entries WHERE id = ?").get(id)?.agent,

    /** The branch from `head` backwards, newest first, without the bodies. */
    walkBack(head: number | null, { after = 0, limit = -1, stopAt }: Walk = {}): Link[] {
      return sql<Link>(`
        WITH RECURSIVE branch AS (
          SELECT id, parent, kind, estimate FROM entries WHERE id = @head AND id > @after
          UNION ALL
          SELECT e.id, e.parent, e.kind, e.estimate FROM branch JOIN entries e ON e.id = branch.parent
          WHERE e.id > @after AND branch.kind IS NOT @stopAt
          LIMIT @limit + 0 -- a bare parameter here would have SQLite plan the query again at every call
        ) SELECT * FROM branch`).all({ head, after, limit, stopAt: stopAt ?? null });
    },

    /** Counts a run's calls and the files that they changed. `base` is the entry before the run. */
    tally(agent: string, run: number, base: number | null) {
      return sql(`
        SELECT count(*) AS steps, count(DISTINCT body ->> '$.detail.path') AS filesChanged
        FROM entries WHERE agent = ? AND id > ? AND run = ? AND kind = 'result'`).get(agent, base ?? 0, run) as {
        steps: number;
        filesChanged: number;
      };
    },
  };
}

/** An entry as clients see it, or nothing if it is only for the model. */
export function shown(entry: StoredEntry): Entry | undefined {
  if (entry.kind === "context" || entry.kind === "note") return undefined;
  if (entry.kind !== "assistant") return entry;
  const { resultTokens, ...reply } = entry;
  return { ...reply, blocks: reply.blocks.map(({ wire, ...block }) => block) };
}
