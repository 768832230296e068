import { Command } from "cmdk";
import { useState } from "react";
import { MAX_QUERY_CHARS, MAX_SEARCH_HITS, SEARCH_HITS } from "../../app/contract/limits.ts";
import { locate } from "../../app/contract/matching.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import type { SearchHit } from "../../app/contract/search.ts";
import { inert } from "../../app/contract/visible.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { Finder, FinderField } from "../ui/finder.tsx";
import { counted, dayOf } from "../ui/wording.ts";
import { goTo } from "./go-to.ts";
import { useSearch } from "./use-search.ts";

const KINDS: Partial<Record<SearchHit["kind"], string>> = {
  user: "You",
  text: "Reply",
  thinking: "Thinking",
  call: "Tool call",
  result: "Tool result",
  lick: "Lick",
};

/** Kept, so that Mod+F after a jump leads on to the next match. */
const last = { typed: "", chosen: "" };

export function SearchDialog() {
  const [typed, setTyped] = useState(last.typed);
  const [limit, setLimit] = useState(SEARCH_HITS);
  const [chosen, setChosen] = useState(last.chosen);
  const { query, hits, more, problem } = useSearch(typed.trim(), limit);
  const searching = query !== typed.trim();
  const selected = chosen === "more" || hits.some(({ entry }) => `${entry}` === chosen) ? chosen : `${hits[0]?.entry}`;

  function type(text: string) {
    last.typed = text;
    setTyped(text);
    setLimit(SEARCH_HITS);
    setChosen("");
  }

  function choose({ agent, entry, block }: SearchHit) {
    last.chosen = `${entry}`;
    void goTo(agent, { entry, block, query });
  }

  const count = more ? `The first ${hits.length} matches` : counted(hits.length, "match", "matches");
  const status = query
    ? hits.length > 0
      ? count
      : `Nothing matches “${query}”. Try fewer words.`
    : "Messages, replies and tool output, archived cones included.";
  return (
    <Finder label="Search" onClose={closeOverlay}>
      <Command
        label="Search all conversations"
        shouldFilter={false}
        vimBindings={false}
        value={selected}
        onValueChange={(value) => hits.length > 0 && !searching && setChosen(value)}
      >
        <FinderField
          busy={searching}
          value={typed}
          maxLength={MAX_QUERY_CHARS}
          onValueChange={type}
          onFocus={(event) => event.target.select()}
          placeholder="Search all conversations"
        />
        <Command.List
          label="Matches"
          hidden={hits.length === 0}
          className="max-h-[min(28rem,65vh)] scroll-py-1.5 overflow-y-auto border-b p-1.5"
        >
          {hits.map((hit) => (
            <Command.Item
              key={hit.entry}
              value={`${hit.entry}`}
              onSelect={() => choose(hit)}
              className="choice block! px-2.5! py-1.5"
            >
              <Hit hit={hit} query={query} />
            </Command.Item>
          ))}
          {more && limit < MAX_SEARCH_HITS && (
            <Command.Item
              value="more"
              onSelect={() => setLimit(Math.min(MAX_SEARCH_HITS, limit * 3))}
              className="choice px-2.5! text-muted"
            >
              Show more matches
            </Command.Item>
          )}
        </Command.List>
      </Command>
      <p role="status" className={`wrap-anywhere px-4 py-2.5 text-xs ${problem ? "text-danger" : "text-faint"}`}>
        {problem ?? status}
      </p>
    </Finder>
  );
}

function Hit({ hit, query }: { hit: SearchHit; query: string }) {
  const text = inert(hit.excerpt);
  let shownTo = 0;
  const marked = locate(text, query).flatMap(([start, end]) => {
    if (start < shownTo) return [];
    const before = text.slice(shownTo, start);
    shownTo = end;
    return [
      before,
      <mark key={start} className="rounded-xs bg-found text-ink">
        {text.slice(start, end)}
      </mark>,
    ];
  });
  return (
    <>
      <p className="flex gap-1.5 whitespace-nowrap text-faint text-xs">
        <span className="truncate font-medium text-ink">{numberedName({ id: hit.agent, name: hit.name })}</span>
        {[hit.archived && "archived", KINDS[hit.kind]].filter(Boolean).join(" · ")}
        <span className="ml-auto pl-3">{dayOf(hit.at)}</span>
      </p>
      <p className="wrap-anywhere line-clamp-2 text-muted">
        {marked}
        {text.slice(shownTo)}
      </p>
    </>
  );
}
