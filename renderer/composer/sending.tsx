import { ArrowUp, ListEnd, Square } from "lucide-react";
import { type KeyboardEvent, useEffect } from "react";
import type { Agent, Delivery } from "../../app/contract/agents.ts";
import { useDrawnChat } from "../chat/chat-store.ts";
import { IconButton } from "../ui/button.tsx";
import { submits, withMod } from "../ui/keys.tsx";
import { isSendable } from "./draft.ts";
import { collectReturned, useDraft } from "./drafts.ts";
import { stopAgent } from "./stop.ts";

type Send = (delivery: Delivery) => void;

export function sendOnEnter(event: KeyboardEvent, send: Send): void {
  if (!submits(event.nativeEvent)) return;
  event.preventDefault();
  send(withMod(event.nativeEvent) ? "follow-up" : "steer");
}

/** Puts the messages that Stop has withdrawn back in the draft. */
export function useReturned(agent: Agent): void {
  const returned = useDrawnChat(({ chat }) => (chat?.agent === agent.id ? chat.returned : undefined));
  useEffect(() => {
    if (returned?.length) collectReturned(agent, returned);
  }, [agent, returned]);
}

export function SendButtons({ agent, send }: { agent: Agent; send: Send }) {
  const working = agent.status === "working";
  const sendable = isSendable(useDraft(agent));
  return (
    <div className="ml-auto flex gap-1.5 pl-1">
      {working && sendable && (
        <IconButton
          size="round"
          icon={ListEnd}
          label="Queue as a follow-up"
          keys="Mod+Enter"
          onClick={() => send("follow-up")}
        />
      )}
      {(sendable || !working) && (
        <IconButton
          look="primary"
          size="round"
          icon={ArrowUp}
          label={working ? "Steer" : "Send"}
          keys="Enter"
          disabled={!sendable}
          onClick={() => send("steer")}
        />
      )}
      {working && (
        <IconButton
          look="ink"
          size="round"
          className="*:size-3 *:fill-current"
          icon={Square}
          label="Stop"
          keys="Esc"
          onClick={() => stopAgent(agent)}
        />
      )}
    </div>
  );
}
