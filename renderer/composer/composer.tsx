import { type KeyboardEvent, useEffect, useRef } from "react";
import type { Agent, Delivery } from "../../app/contract/agents.ts";
import { AttachButton } from "../attachments/attach-button.tsx";
import { DropZone } from "../attachments/drop-zone.tsx";
import { pasteInto } from "../attachments/paste.ts";
import { Tray } from "../attachments/tray.tsx";
import { useConnection } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { ModelPicker } from "../models/model-picker.tsx";
import { ThinkingPicker } from "../models/thinking-picker.tsx";
import { isHeldUp } from "../questions/pending.ts";
import { TokenMarks } from "../references/token-marks.tsx";
import { isStarting } from "../scoops/starting.ts";
import { useSlash } from "../slash/use-slash.tsx";
import { keysLabel } from "../ui/keys.tsx";
import { useCompletions } from "./completions.tsx";
import { COMPOSER_ID, focusComposer, typeDraft, useDraft } from "./drafts.ts";
import { Queue } from "./queue.tsx";
import { SendButtons, sendOnEnter, useReturned } from "./sending.tsx";
import { useHistory } from "./use-history.ts";

export function Composer({ agent }: { agent: Agent }) {
  const draft = useDraft(agent);
  const offline = useConnection() === "offline";
  const input = useRef<HTMLTextAreaElement>(null);
  const working = agent.status === "working";
  const heldUp = useHost((host) => isHeldUp(host, agent.id));

  useEffect(() => {
    focusComposer();
    input.current?.setSelectionRange(input.current.value.length, input.current.value.length);
  }, []);

  useReturned(agent);
  const slash = useSlash(agent);
  const walksHistory = useHistory(agent);

  function send(delivery: Delivery) {
    slash.send(delivery);
    focusComposer();
  }

  const completions = useCompletions({ agent, input, text: draft.text, send: () => send("steer") });

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (completions.takesKey(event) || slash.takesKey(event) || walksHistory(event)) return;
    sendOnEnter(event, send);
  }

  return (
    <div className="column shrink-0 pb-3 wide:w-[calc(100%-1.25rem)] wide:pb-5">
      {slash.output}
      <Queue agent={agent} />
      <div className="relative rounded-xl border border-line-strong bg-raised shadow-lift transition-colors has-[textarea:focus]:border-faint/45 wide:-mx-4">
        {completions.menu}
        <DropZone agent={agent} />
        <Tray agent={agent} enclosures={draft.enclosures} sending={draft.sending} />
        <textarea
          {...completions.inputProps}
          {...slash.inputProps}
          ref={input}
          id={COMPOSER_ID}
          aria-label="Message"
          placeholder={
            heldUp
              ? "Answer above, or say what to do instead…"
              : working
                ? `Steer, or queue with ${keysLabel("Mod+Enter")}…`
                : `Message ${agent.name}…`
          }
          rows={1}
          value={draft.text}
          onChange={(event) => typeDraft(agent, event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={(event) => pasteInto(agent, event)}
          className="field-sizing-content block max-h-[35vh] min-h-13 w-full resize-none px-4 pt-3.5 pb-1 outline-none"
        />
        <TokenMarks input={input} draft={draft} />
        <p role="status" className="px-4 text-warning text-xs">
          {offline && draft.sending.length > 0 && "This will be sent as soon as Parlor is back."}
        </p>
        <div className="flex items-center gap-0.5 p-2 pt-1">
          <AttachButton agent={agent} />
          {!isStarting(agent) && <ModelPicker agent={agent} />}
          {!isStarting(agent) && <ThinkingPicker agent={agent} />}
          <SendButtons agent={agent} send={send} />
        </div>
      </div>
    </div>
  );
}
