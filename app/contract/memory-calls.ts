import * as z from "zod";
import { call, rowId, to, upTo, word } from "./call.ts";
import type { LaterPage } from "./events.ts";
import { MAX_QUERY_CHARS, MAX_SEARCH_HITS, SEARCH_HITS } from "./limits.ts";
import { MAX_GOAL_CHARS, MAX_NOTE_CHARS, type Memory } from "./memory.ts";
import type { SearchResults } from "./search.ts";

export const memoryCalls = {
  /** An empty goal clears it. */
  "agenda.setGoal": call({ to, goal: upTo(MAX_GOAL_CHARS, "A goal") }).returns(),
  "agenda.clearTodos": call({ to }).returns(),

  /** Newest first. */
  "memories.list": call({}).returns<Memory[]>(),
  /** Without `id`, it is a new one. */
  "memories.save": call({
    id: rowId.optional(),
    text: upTo(MAX_NOTE_CHARS, "A note"),
    tags: z.array(word),
    cone: word.nullable(),
  }).returns<Memory>(),
  "memories.delete": call({ id: rowId }).returns(),

  /** A connection's next search ends the one before it. */
  "search.find": call({
    query: upTo(MAX_QUERY_CHARS, "A query"),
    limit: z.int().min(1).max(MAX_SEARCH_HITS, `At most ${MAX_SEARCH_HITS} matches are listed.`).default(SEARCH_HITS),
  }).returns<SearchResults>(),
  /** The page that follows an entry of the active branch. */
  "chat.after": call({ to: word, entry: rowId }).returns<LaterPage>(),
};
