import { ArrowDown } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Virtualizer } from "virtua";
import { useShallow } from "zustand/react/shallow";
import type { Agent } from "../../app/contract/agents.ts";
import type { ChatState } from "../chat/chat-state.ts";
import { loadEarlier, useChat } from "../chat/chat-store.ts";
import { focusComposer, onSend } from "../composer/drafts.ts";
import { useHost } from "../host/host-store.ts";
import { pendingIn } from "../questions/pending.ts";
import { Button } from "../ui/button.tsx";
import { draftRows } from "./reply-rows.ts";
import type { Row } from "./row.ts";
import { RowView } from "./row-view.tsx";
import { entryRows, streamedKey } from "./rows.ts";
import { useAnchor } from "./use-anchor.ts";
import { useFollowing } from "./use-following.ts";

/** This near the top, the page before is fetched: early enough that a reader seldom meets the edge. */
const PAGE_AHEAD_PX = 1200;
/** Drawn beyond the view, so that quick scrolling meets no blank. */
const BUFFER_PX = 600;

const STATUS: Row = { type: "status", key: "status" };

export function Transcript({ agent }: { agent: Agent }) {
  const chat = useChat((store) => store.chat);
  return chat && <Rows agent={agent} chat={chat} />;
}

function Rows({ agent, chat: { entries, activity, streamed } }: { agent: Agent; chat: ChatState }) {
  const scroller = useRef<HTMLDivElement>(null);
  const { following, follow, hold, onResize, onScroll } = useFollowing(scroller);
  const anchor = useAnchor(scroller);
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());

  const newestId = entries.at(-1)?.id ?? 0;
  const [foldThrough, setFoldThrough] = useState(newestId);
  if (following && foldThrough !== newestId) setFoldThrough(newestId);

  const liveRun = activity?.run;
  const settled = useMemo(
    () => entryRows(entries, { liveRun, streamed, opened, foldThrough }),
    [entries, liveRun, streamed, opened, foldThrough],
  );
  const pending = useHost(useShallow((host) => pendingIn(host, agent.id)));
  const questions = pending.map((one): Row => ({ type: "question", key: one.id, pending: one }));
  const rows = settled.concat(draftRows(activity?.draft ?? [], streamedKey(streamed.length)), questions, STATUS);

  const oldestId = entries[0]?.id ?? 0;
  const drawnOldestId = useRef(oldestId);
  const pagedBack = oldestId < drawnOldestId.current;

  function pageIfNearTop() {
    if (scroller.current && scroller.current.scrollTop < PAGE_AHEAD_PX) void loadEarlier();
  }

  useLayoutEffect(() => {
    drawnOldestId.current = oldestId;
    if (following) anchor.lift();
    else if (pagedBack) anchor.drop();
    onResize();
  });
  // A page may be all folded away, and then moves nothing that would ask for the next.
  useEffect(pageIfNearTop);
  useEffect(() => onSend(follow));

  /** The browser would glide, and stop short as the rows on the way are measured. */
  function jumpByKey(event: KeyboardEvent) {
    if (event.target !== scroller.current || (event.key !== "Home" && event.key !== "End")) return;
    event.preventDefault();
    if (event.key === "End") follow();
    else scroller.current.scrollTo(0, 0);
  }

  function toggle(key: string) {
    hold();
    setOpened(opened.symmetricDifference(new Set([key])));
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
          pageIfNearTop();
        }}
        className="h-full overflow-y-auto overflow-x-hidden -outline-offset-2 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <Virtualizer
          data={rows}
          shift={pagedBack}
          bufferSize={BUFFER_PX}
          onScrollEnd={anchor.lift}
          onResize={() => {
            anchor.onResize();
            onResize();
          }}
        >
          {(row) => (
            <RowView
              key={row.key}
              row={row}
              agent={agent}
              open={opened.has(row.key)}
              onToggle={() => toggle(row.key)}
            />
          )}
        </Virtualizer>
      </div>
      <div className="pointer-events-none absolute inset-x-3 bottom-0 flex h-5 items-end justify-center bg-linear-to-t from-canvas">
        {!following && (
          <Button
            size="small"
            className="pointer-events-auto mb-3 animate-appear rounded-full! pr-3 shadow-lift!"
            onClick={() => {
              follow();
              focusComposer();
            }}
          >
            <ArrowDown className="size-3.5" /> {pending.length > 0 ? "Jump to the question" : "Jump to latest"}
          </Button>
        )}
      </div>
    </>
  );
}
