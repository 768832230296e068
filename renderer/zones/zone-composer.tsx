import { useEffect } from "react";
import type { Agent, Delivery } from "../../app/contract/agents.ts";
import { focusComposer, typeDraft, useDraft } from "../composer/drafts.ts";
import { resumeSending, sendDraft } from "../composer/outgoing.ts";
import { Queue } from "../composer/queue.tsx";
import { SendButtons, sendOnEnter, useReturned } from "../composer/sending.tsx";
import { useConnection } from "../host/connection.ts";
import { useZonesShown } from "./shown.ts";

/** Text alone: a zone has no files to point at, and no commands. */
export function ZoneComposer({ agent }: { agent: Agent }) {
  const { text } = useDraft(agent);
  const online = useConnection() === "online";
  const wantsFocus = useZonesShown((shown) => shown.wantsFocus);
  useReturned(agent);

  useEffect(() => {
    if (online) void resumeSending(agent);
  }, [online, agent]);

  useEffect(() => {
    if (!wantsFocus) return;
    focusComposer();
    useZonesShown.setState({ wantsFocus: false });
  }, [wantsFocus]);

  function send(delivery: Delivery) {
    sendDraft(agent, delivery);
    focusComposer();
  }

  return (
    <div className="shrink-0 px-3 pb-3">
      <Queue agent={agent} />
      <div className="flex items-end rounded-xl border border-line-strong bg-raised p-1.5 shadow-rest transition-colors has-[textarea:focus]:border-faint/45">
        <textarea
          aria-label="Question"
          placeholder={online ? "Ask about this page…" : "Waiting for Parlor…"}
          rows={1}
          value={text}
          onChange={(event) => typeDraft(agent, event.target.value)}
          onKeyDown={(event) => sendOnEnter(event, send)}
          className="field-sizing-content max-h-28 min-h-8 min-w-0 flex-1 resize-none px-2 py-1 outline-none"
        />
        <SendButtons agent={agent} send={send} />
      </div>
    </div>
  );
}
