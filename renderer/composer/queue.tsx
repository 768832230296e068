import { Pause, Pencil, X } from "lucide-react";
import type { Agent, QueuedInput } from "../../app/contract/agents.ts";
import { AttachmentCount } from "../attachments/sent-attachments.tsx";
import { useDrawnChat } from "../chat/chat-store.ts";
import { call } from "../host/connection.ts";
import { IconButton } from "../ui/button.tsx";
import { attempt, showToast } from "../ui/toasts.tsx";
import { DeliveryMark } from "./delivery-mark.tsx";
import { addToDraft, focusComposer } from "./drafts.ts";

/** More than one line can show. */
const PREVIEW_CHARS = 300;

export function Queue({ agent }: { agent: Agent }) {
  const queue = useDrawnChat(({ chat }) => chat?.queue);
  if (!queue?.length) return null;

  const withdraw = ({ id }: QueuedInput, toEdit = false) => attempt(call("input.withdraw", { input: id, toEdit }));

  async function edit(input: QueuedInput) {
    if (await withdraw(input, true)) focusComposer();
  }

  async function takeBack(input: QueuedInput) {
    if (!(await withdraw(input))) return;
    showToast({ text: "Message taken back.", undo: () => sendAgain(input) });
    focusComposer();
  }

  async function sendAgain({ text, enclosures, delivery }: QueuedInput) {
    const sent = await attempt(call("agent.send", { to: agent.id, text, enclosures, delivery }));
    if (!sent) addToDraft(agent, text, enclosures);
  }

  return (
    <div className="mx-3 animate-appear rounded-t-lg border border-b-0 bg-rail wide:mx-0">
      {queue.some((input) => input.held) && (
        <p className="flex gap-1 border-b px-3 py-1.5 text-warning text-xs">
          <Pause className="mt-0.75 size-3" />
          Held until you retry or send another message.
        </p>
      )}
      <ul aria-label="Queued messages" className="max-h-[20vh] overflow-y-auto py-1">
        {queue.map((input) => (
          <li key={input.id} className="flex h-7 items-center gap-0.5 pr-1.5 pl-3">
            <span className="w-20 shrink-0">
              <DeliveryMark delivery={input.delivery} />
            </span>
            <span className="flex-1 truncate text-sm">{input.text.slice(0, PREVIEW_CHARS)}</span>
            <AttachmentCount enclosures={input.enclosures} />
            <IconButton size="small-icon" icon={Pencil} label="Edit" onClick={() => edit(input)} />
            <IconButton size="small-icon" icon={X} label="Take back" onClick={() => takeBack(input)} />
          </li>
        ))}
      </ul>
    </div>
  );
}
