import type { Span } from "../contract/matching.ts";
import type { SearchHit, SearchResults } from "../contract/search.ts";
import { isZone } from "../contract/zones.ts";
import type { Core } from "../engine/core.ts";
import type { AgentRow } from "../store/agents.ts";
import { find, type Match } from "./find.ts";
import type { TextIndex } from "./text-index.ts";

/** Little enough before the match that a narrow window still shows it. */
const EXCERPT = { beforeChars: 36, afterChars: 140 };

interface Search {
  query: string;
  limit: number;
  signal: AbortSignal;
}

/** Searches what the window can show: the active branch of every cone and scoop. */
export async function searchEverywhere(core: Core, index: TextIndex, search: Search): Promise<SearchResults> {
  const holderOf = holders(core);
  const guide = () => (id: number) => (holderOf(id) ? id : id - 1);
  const hits: SearchHit[] = [];
  for await (const match of find(core, index, search.query, { guide, thinking: true, signal: search.signal })) {
    if (hits.length === search.limit) return { hits, more: true };
    const holder = holderOf(match.entry.id);
    if (holder) hits.push(hitOf(holder, match));
  }
  return { hits, more: false };
}

/** Says in whose conversation an entry is: its writer's, or that of an agent who branched off with it. */
function holders(core: Core): (entry: number) => AgentRow | undefined {
  let borrowers: string[] | undefined;
  function holding(agent: string | undefined, entry: number) {
    const row = agent === undefined || isZone(agent) ? undefined : core.agents.get(agent);
    return row && core.entries.newestThrough(row.head, entry) === entry ? row : undefined;
  }
  return (entry) => {
    const owner = holding(core.entries.ownerOf(entry), entry);
    if (owner) return owner;
    borrowers ??= core.store
      .sql<{ id: string }>("SELECT agent AS id FROM branches")
      .all()
      .map(({ id }) => id);
    return borrowers
      .values()
      .map((agent) => holding(agent, entry))
      .find(Boolean);
  };
}

function hitOf({ id, name, archived }: AgentRow, { entry, passage, locate }: Match): SearchHit {
  const { block, text } = passage;
  const kind = (entry.kind === "assistant" ? entry.blocks[block ?? 0]?.type : entry.kind) as SearchHit["kind"];
  const excerpt = excerptOf(text, locate());
  return { agent: id, name, archived: archived === 1, entry: entry.id, at: entry.at, kind, block, excerpt };
}

function excerptOf(text: string, [start, end]: Span): string {
  const [from, to] = [Math.max(0, start - EXCERPT.beforeChars), end + EXCERPT.afterChars];
  // A cut may fall inside a word, or inside a character.
  const before = from > 0 ? `…${text.slice(from, start).replace(/^\S{0,12}\s|^\p{Cs}/u, "")}` : text.slice(0, start);
  const rest = to < text.length ? `${text.slice(start, to).replace(/\p{Cs}$/u, "")}…` : text.slice(start);
  return (before + rest).replace(/\s+/g, " ").trim();
}
