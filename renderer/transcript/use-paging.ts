import { type RefObject, use, useEffect, useEffectEvent, useRef } from "react";
import type { ChatState } from "../chat/chat-state.ts";
import { ChatView } from "../chat/chat-store.ts";
import type { Row } from "./row.ts";

/** This near an edge, the page beyond is fetched: early enough that a reader seldom meets it. */
const PAGE_AHEAD_PX = 1200;
/** Entries that the window holds without a reader asking for them. At twice this, it lets the older ones go. */
const HELD_ENTRIES = 1_000;

interface Paging {
  chat: ChatState;
  rows: Row[];
  following: boolean;
  paused: boolean;
  open(key: string): void;
}

/** Loads what the reader is about to reach, so that the window's memory follows the view and not the history. */
export function usePaging(scroller: RefObject<HTMLElement | null>, { chat, rows, following, paused, open }: Paging) {
  const { entries, earlier } = chat;
  const { keepNewest, loadPage } = use(ChatView);
  const unfolded = useRef<string>(undefined);

  function pageIfNearEdge() {
    const view = scroller.current;
    if (!view || paused) return;
    if (view.scrollHeight - view.scrollTop - view.clientHeight < PAGE_AHEAD_PX) void loadPage("later");
    if (view.scrollTop >= PAGE_AHEAD_PX || earlier === null) return;
    // Folded, a turn of days would be loaded whole in search of its first message.
    const fold = rows.find((row) => row.type === "fold");
    const isEndless = fold && fold.end.run === entries[0]?.run && fold.end.id > (entries[HELD_ENTRIES]?.id ?? Infinity);
    if (!isEndless || unfolded.current === fold.key) return void loadPage("earlier");
    unfolded.current = fold.key;
    open(fold.key);
  }

  // A page may be all folded away, and then moves nothing that would ask for the next.
  useEffect(pageIfNearEdge);

  const newest = entries.at(-1)?.id;
  const letGo = useEffectEvent(() => following && entries.length > 2 * HELD_ENTRIES && keepNewest(HELD_ENTRIES));
  useEffect(() => void (newest && letGo()), [newest]);

  return pageIfNearEdge;
}
