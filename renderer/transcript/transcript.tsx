import { ArrowDown } from "lucide-react";
import { type KeyboardEvent, use, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Virtualizer } from "virtua";
import { useShallow } from "zustand/react/shallow";
import type { Agent } from "../../app/contract/agents.ts";
import type { ChatState } from "../chat/chat-state.ts";
import { ChatView, useDrawnChat } from "../chat/chat-store.ts";
import { focusComposer } from "../composer/drafts.ts";
import { onSend } from "../composer/outgoing.ts";
import { useHost } from "../host/host-store.ts";
import { hasCardNear } from "../licks/decisions.ts";
import { isPassedOver } from "../questions/passed-over.tsx";
import { pendingIn } from "../questions/pending.ts";
import { Found } from "../search/found.tsx";
import { soughtRow } from "../search/sought-row.ts";
import { Button } from "../ui/button.tsx";
import { withDividers } from "./dividers.ts";
import { draftRows } from "./reply-rows.ts";
import type { Row } from "./row.ts";
import { RowView } from "./row-view.tsx";
import { entryRows, streamedKey } from "./rows.ts";
import { useAnchor } from "./use-anchor.ts";
import { useFollowing } from "./use-following.ts";
import { usePaging } from "./use-paging.ts";

/** Drawn beyond the view, so that quick scrolling meets no blank. */
const BUFFER_PX = 600;

const STATUS: Row = { type: "status", key: "status" };

export function Transcript({ agent }: { agent: Agent }) {
  const chat = useDrawnChat((store) => store.chat);
  return chat && <Rows agent={agent} chat={chat} />;
}

function Rows({ agent, chat }: { agent: Agent; chat: ChatState }) {
  const { entries, activity, streamed, later, place } = chat;
  const [sought] = useState(() => soughtRow(entries, place));
  const [seeking, setSeeking] = useState(sought.key !== undefined);
  const scroller = useRef<HTMLDivElement>(null);
  const { following, follow, hold, onResize, onScroll } = useFollowing(scroller, seeking || later !== null);
  const { loadChat } = use(ChatView);
  const toLatest = later === null ? follow : loadChat;
  const anchor = useAnchor(scroller);
  const [opened, setOpened] = useState(sought.opened);

  const newestId = entries.at(-1)?.id ?? 0;
  const [foldThrough, setFoldThrough] = useState(newestId);
  if (following && foldThrough !== newestId) setFoldThrough(newestId);

  const liveRun = activity?.run;
  const settled = useMemo(
    () => withDividers(entryRows(entries, { liveRun, streamed, opened, foldThrough }), entries),
    [entries, liveRun, streamed, opened, foldThrough],
  );
  const pending = useHost(useShallow((host) => pendingIn(host, agent.id)));
  const questions = pending
    .filter((one) => !hasCardNear(settled, one))
    .map((one): Row => ({ type: "question", key: one.id, pending: one, passedOver: isPassedOver(one, entries) }));
  const isAsked = pending.some((one) => !isPassedOver(one, entries));
  const rows =
    later === null
      ? settled.concat(draftRows(activity?.draft ?? [], streamedKey(streamed.length)), questions, STATUS)
      : settled;
  const soughtAt = seeking ? rows.findIndex(({ key }) => key === sought.key) : -1;
  const open = (key: string) => setOpened(opened.union(new Set([key])));
  const pageIfNearEdge = usePaging(scroller, { chat, rows, following, paused: seeking, open });

  const oldestId = entries[0]?.id ?? 0;
  const drawnOldestId = useRef(oldestId);
  const pagedBack = oldestId < drawnOldestId.current;
  // Not at a chat's first entry: the list would go on keeping its distance from the end until scrolling rests.
  const startMoved = drawnOldestId.current !== 0 && oldestId !== drawnOldestId.current;

  useLayoutEffect(() => {
    drawnOldestId.current = oldestId;
    if (following) anchor.lift();
    else if (pagedBack) anchor.drop();
    onResize();
  });
  useEffect(() => onSend(agent, toLatest));

  /** The browser would glide, and stop short as the rows on the way are measured. */
  function jumpByKey(event: KeyboardEvent) {
    if (event.target !== scroller.current || (event.key !== "Home" && event.key !== "End")) return;
    event.preventDefault();
    if (event.key === "End") void toLatest();
    else scroller.current.scrollTo(0, 0);
  }

  function toggle(key: string) {
    hold();
    setOpened(opened.symmetricDifference(new Set([key])));
  }

  function viewOf(row: Row) {
    const view = (
      <RowView key={row.key} row={row} agent={agent} open={opened.has(row.key)} onToggle={() => toggle(row.key)} />
    );
    if (!place || row.key !== sought.key) return view;
    return (
      <Found key={row.key} query={place.query} seeking={seeking} onShown={() => setSeeking(false)}>
        {view}
      </Found>
    );
  }

  return (
    <>
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        tabIndex={0}
        onKeyDown={jumpByKey}
        onScroll={() => {
          onScroll();
          anchor.onScroll();
          pageIfNearEdge();
        }}
        className="h-full overflow-y-auto overflow-x-hidden -outline-offset-2 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <Virtualizer
          data={rows}
          shift={startMoved}
          keepMounted={soughtAt < 0 ? undefined : [soughtAt]}
          bufferSize={BUFFER_PX}
          onScrollEnd={anchor.lift}
          onResize={() => {
            anchor.onResize();
            onResize();
          }}
        >
          {viewOf}
        </Virtualizer>
      </div>
      <div className="pointer-events-none absolute inset-x-3 bottom-0 flex h-5 items-end justify-center bg-linear-to-t from-canvas">
        {!following && (
          <Button
            size="small"
            className="pointer-events-auto mb-3 animate-appear rounded-full! pr-3 shadow-lift!"
            onClick={() => {
              void toLatest();
              focusComposer();
            }}
          >
            <ArrowDown className="size-3.5" /> {isAsked ? "Jump to the question" : "Jump to latest"}
          </Button>
        )}
      </div>
    </>
  );
}
