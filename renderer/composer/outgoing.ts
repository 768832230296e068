import type { Agent, Delivery } from "../../app/contract/agents.ts";
import type { Enclosure } from "../../app/contract/enclosures.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { MAX_MESSAGE_CHARS } from "../../app/contract/limits.ts";
import { describeOpenPage } from "../actions/open-page.ts";
import { call, isDisconnected } from "../host/connection.ts";
import { isStarting } from "../scoops/starting.ts";
import { showToast } from "../ui/toasts.tsx";
import { counted } from "../ui/wording.ts";
import { committed, isSendable, refused, unsent } from "./draft.ts";
import { changeDraft, draftOf, forgetDraft, replaceDraft, resumeDraft } from "./drafts.ts";

/** Gives one agent's draft to another, which sends what was waiting to be sent. */
export function moveDraft(from: Agent, to: Agent): void {
  changeDraft(to, () => draftOf(from));
  forgetDraft(from);
  void resumeSending(to);
}

/** Sends a message as surely as one that was typed. What the user had typed stays. */
export function sendBesideDraft(agent: Agent, text: string, enclosures?: Enclosure[]): void {
  const typed = draftOf(agent);
  const underWay = typed.text.slice(0, typed.text.length - unsent(typed).length);
  replaceDraft(agent, { text: underWay + text, enclosures });
  sendDraft(agent, "steer");
  resumeDraft(agent, { ...typed, text: unsent(typed) });
}

const sendListeners = new Set<(to: string) => void>();

/** Tells of each message sent to an agent from this window. */
export function onSend(agent: Agent, heard: () => void): () => void {
  const listener = (to: string) => to === agent.id && heard();
  sendListeners.add(listener);
  return () => sendListeners.delete(listener);
}

export function tellOfSend({ id }: Agent): void {
  for (const listener of sendListeners) listener(id);
}

export function sendDraft(agent: Agent, delivery: Delivery): void {
  if (!isSendable(draftOf(agent))) return;
  const text = unsent(draftOf(agent));
  if (text.length > MAX_MESSAGE_CHARS) {
    const limit = counted(MAX_MESSAGE_CHARS, "character");
    showToast({ text: `A message holds at most ${limit}. Save the text as a file and name it instead.` });
    return;
  }
  // Not `randomUUID`: a page served over a private network's plain HTTP lacks it.
  const requestId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  changeDraft(agent, ({ enclosures, ...draft }) => ({
    ...draft,
    sending: [...draft.sending, { requestId, text, enclosures, delivery }],
  }));
  void resumeSending(agent);
  tellOfSend(agent);
}

const inFlight = new Set<string>();

/** Sends in order. A message cut off by a disconnect stays, and its request id keeps the resend from doubling it. */
export async function resumeSending(agent: Agent): Promise<void> {
  const [message] = draftOf(agent).sending;
  if (!message || isStarting(agent) || inFlight.has(message.requestId)) return;
  inFlight.add(message.requestId);
  try {
    call("screen.offer", { requestId: message.requestId, page: describeOpenPage() }).catch(() => {});
    await call("agent.send", { ...message, to: agent.id, text: message.text.replace(/^\n+/, "").trimEnd() });
    changeDraft(agent, (draft) => committed(draft, message));
  } catch (error) {
    if (isDisconnected(error)) return;
    changeDraft(agent, (draft) => refused(draft, message));
    showToast({ text: messageOf(error) });
  } finally {
    inFlight.delete(message.requestId);
  }
  await resumeSending(agent);
}
