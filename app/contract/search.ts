import type { EntryBody } from "./entries.ts";

export interface SearchHit {
  agent: string;
  name: string;
  archived: boolean;
  entry: number;
  at: number;
  /** The entry's kind; for a reply, the type of the block that matched. */
  kind: Exclude<EntryBody["kind"], "assistant"> | "text" | "thinking" | "call";
  /** That block's place in its reply. */
  block?: number;
  /** One line around the match. */
  excerpt: string;
}

export interface SearchResults {
  /** Those that hold the query as a phrase, newest first; then those that hold all its words. */
  hits: SearchHit[];
  /** There are more than the limit. */
  more: boolean;
}
