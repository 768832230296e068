import type { AssistantBody, Entry, EntryBody, ReplyBlock } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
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
  /** The groups of tools that have been loaded. */
  groups?: string[];
  /** Images from before it are never sent again either. */
  dropsImages?: true;
}

/** Parlor's own words to the model. With `section`, they replace that section of the system prompt. */
export interface NoteBody {
  kind: "note";
  text: string;
  section?: string;
  /** The model has just written this itself, so it is recorded as told and never sent. */
  known?: true;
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

/** What every step asks of a branch's newest entry, and where the entry after it will stand. */
interface Tip {
  tokens: number;
  agenda: number | null;
  nextDepth: number;
  nextJump: number | null;
}

const NO_TIP: Tip = { tokens: 0, agenda: null, nextDepth: 1, nextJump: null };

export function entriesTable({ sql, cached }: Store) {
  /** Two equally long jumps in a row are joined into one (a skew-binary list), which makes `seek` logarithmic. */
  const tipAt = (id: number | null): Tip =>
    cached("entries.id", id ?? 0, () =>
      sql<Tip>(`
        SELECT e.tokens, iif(e.kind = 'agenda', e.id, e.agenda) AS agenda, e.depth + 1 AS nextDepth,
          iif(e.depth - far.depth = far.depth - coalesce(farther.depth, 0), far.jump, e.id) AS nextJump
        FROM entries e LEFT JOIN entries far ON far.id = e.jump LEFT JOIN entries farther ON farther.id = far.jump
        WHERE e.id = ?`).get(id),
    ) ?? NO_TIP;

  /** The newest entry of a branch that is within both bounds. */
  const seek = (head: number | null, { id = Number.MAX_SAFE_INTEGER, depth = Number.MAX_SAFE_INTEGER }) =>
    sql<{ id: number; depth: number }>(`
      WITH RECURSIVE hop AS (
        SELECT id, depth, parent, jump FROM entries WHERE id = @head
        UNION ALL
        SELECT e.id, e.depth, e.parent, e.jump FROM hop
        LEFT JOIN entries far ON far.id = hop.jump
        JOIN entries e ON e.id = iif(far.id >= @id OR far.depth >= @depth, hop.jump, hop.parent)
        WHERE hop.id > @id OR hop.depth > @depth
      ) SELECT id, depth FROM hop WHERE id <= @id AND depth <= @depth`).get({ head, id, depth });

  return {
    insert({ agent, parent, run, at, estimate, tokens }: Placement, body: StoredBody): StoredEntry {
      const { nextDepth, nextJump, agenda } = tipAt(parent);
      const { lastInsertRowid } = sql(`
        INSERT INTO entries (agent, parent, run, at, kind, estimate, tokens, depth, jump, agenda, body)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`).run(
        [agent, parent, run, at, body.kind, estimate, tokens, nextDepth, nextJump, agenda],
        JSON.stringify(body),
      );
      return { ...body, id: Number(lastInsertRowid), run, at };
    },

    tokensAt: (id: number | null) => tipAt(id).tokens,

    get<Body extends StoredBody = StoredBody>(id: number): StoredEntry<Body> {
      const row = sql<{ run: number | null; at: number; body: string }>(
        "SELECT run, at, body FROM entries WHERE id = ?",
      ).get(id);
      if (!row) throw new ParlorError("not-found", `There is no entry #${id}.`);
      return Object.assign(JSON.parse(row.body), { id, run: row.run, at: row.at });
    },

    /** Null also once the entry has been deleted with a past conversation. */
    runOf: (id: number) => sql<{ run: number | null }>("SELECT run FROM entries WHERE id = ?").get(id)?.run ?? null,

    ownerOf: (id: number) => sql<{ agent: string }>("SELECT agent FROM entries WHERE id = ?").get(id)?.agent,

    /** The branch from `head` backwards, newest first, without the bodies. */
    walkBack(head: number | null, { after = 0, limit = -1, stopAt }: Walk = {}): Link[] {
      return sql<Link>(`
        WITH RECURSIVE branch AS (
          SELECT id, parent, kind, estimate FROM entries WHERE id = @head AND id > @after
          UNION ALL
          SELECT e.id, e.parent, e.kind, e.estimate FROM branch JOIN entries e ON e.id = branch.parent
          WHERE e.id > @after AND branch.kind IS NOT @stopAt
          LIMIT @limit
        ) SELECT * FROM branch`).all({ head, after, limit, stopAt: stopAt ?? null });
    },

    /** Up to `limit` entries of the branch that are newer than `after`, oldest first, without the bodies. */
    walkForward(head: number | null, after: number, limit: number): Link[] {
      const last = seek(head, { depth: (seek(head, { id: after })?.depth ?? 0) + limit });
      return this.walkBack(last?.id ?? null, { after }).reverse();
    },

    /** The entry `id` if it is on the branch, and otherwise the newest older one that is. */
    newestThrough: (head: number | null, id: number) => seek(head, { id })?.id ?? null,

    /** The newest agenda entry of a branch. */
    agendaAt: (head: number | null) => tipAt(head).agenda,
  };
}

/** An entry as clients see it, or nothing if it is only for the model. */
export function shown(entry: StoredEntry): Entry | undefined {
  if (entry.kind === "context" || entry.kind === "note") return undefined;
  if (entry.kind !== "assistant") return entry;
  const { resultTokens, ...reply } = entry;
  return { ...reply, blocks: reply.blocks.map(({ wire, ...block }) => block) };
}
