import { create } from "zustand";
import type { Agent, Delivery, ReturnedInput } from "../../app/contract/agents.ts";
import { type Enclosure, isAttachment, type Message } from "../../app/contract/enclosures.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { MAX_MESSAGE_CHARS } from "../../app/contract/limits.ts";
import { coveringPage, describeOpenPage } from "../actions/open-page.ts";
import { call, isDisconnected } from "../host/connection.ts";
import { isStarting } from "../scoops/starting.ts";
import { recall, remember } from "../ui/remembered.ts";
import { showToast } from "../ui/toasts.tsx";
import { counted } from "../ui/wording.ts";
import {
  committed,
  type Draft,
  EMPTY_DRAFT,
  isSendable,
  refused,
  unsent,
  withAdded,
  withEnclosed,
  withoutAdded,
  withoutEnclosed,
  withText,
} from "./draft.ts";

export const COMPOSER_ID = "composer";

const useDrafts = create<Record<string, Draft>>(() => ({}));

/** Every home has a `cone`, and homes may share an address, so the id alone is not enough. Zones come and go unseen. */
const keyOf = ({ id, createdAt, zone }: Agent) => (zone ? `draft.${zone.page}` : `draft.${id}.${createdAt}`);

const recalled = new Map<string, Draft>();

export function draftOf(agent: Agent, drafts = useDrafts.getState()): Draft {
  const key = keyOf(agent);
  const draft = drafts[key] ?? recalled.get(key) ?? recall(key, EMPTY_DRAFT);
  if (!drafts[key]) recalled.set(key, draft);
  return draft;
}

function change(agent: Agent, next: (draft: Draft) => Draft): void {
  const draft = next(draftOf(agent));
  useDrafts.setState({ [keyOf(agent)]: draft });
  remember(keyOf(agent), draft.text || draft.enclosures?.length || draft.sending.length > 0 ? draft : null);
}

export function useDraft(agent: Agent): Draft {
  return useDrafts((drafts) => draftOf(agent, drafts));
}

export function typeDraft(agent: Agent, text: string): void {
  change(agent, (draft) => withText(draft, text));
}

export function replaceDraft(agent: Agent, { text, enclosures }: Message): void {
  change(agent, (draft) => ({ ...draft, text, enclosures }));
}

/** Puts back what was set aside, after the message that is on its way. */
export function resumeDraft(agent: Agent, { text, enclosures }: Message): void {
  change(agent, (draft) => withEnclosed({ ...draft, text: draft.text + text }, enclosures));
}

export function enclose(agent: Agent, enclosure: Enclosure): void {
  change(agent, (draft) => withEnclosed(draft, [enclosure]));
}

export function removeEnclosure(agent: Agent, enclosure: Enclosure): void {
  change(agent, (draft) => withoutEnclosed(draft, [enclosure]));
}

export function forgetDraft(agent: Agent): void {
  change(agent, () => EMPTY_DRAFT);
}

/** Gives one agent's draft to another, which sends what was waiting to be sent. */
export function moveDraft(from: Agent, to: Agent): void {
  change(to, () => draftOf(from));
  forgetDraft(from);
  void resumeSending(to);
}

/** Nothing is sent any more. The files stay, those that were waiting to be sent too. */
export function takeText(agent: Agent): string {
  const { text, sending, enclosures = [] } = draftOf(agent);
  const all = [...sending.flatMap((message) => message.enclosures ?? []), ...enclosures];
  change(agent, () => withEnclosed(EMPTY_DRAFT, all.filter(isAttachment)));
  return text;
}

/** Never the one behind a page: there it is the zone's, or else the page itself. */
export function focusComposer(): void {
  const cover = coveringPage();
  const own = cover?.querySelector<HTMLElement>("[data-zone] textarea");
  (own ?? cover ?? document.getElementById(COMPOSER_ID))?.focus();
}

/** Hands a message to the user to edit. What they had typed stays. */
export function addToDraft(agent: Agent, text: string, enclosures?: Enclosure[]): void {
  change(agent, (draft) => withEnclosed(withAdded(draft, text), enclosures));
  focusComposer();
}

const collected = new Set<string>();

/** The host offers a withdrawn message until it hears that it has arrived, so one may come twice. */
export function collectReturned(agent: Agent, returned: ReturnedInput[]): void {
  for (const { id, text, enclosures } of returned) {
    const key = `${keyOf(agent)}.${id}`;
    if (!collected.has(key)) change(agent, (draft) => withEnclosed(withAdded(draft, text), enclosures));
    collected.add(key);
  }
  // If this fails they are offered again, and so it is said again.
  call("input.collect", { to: agent.id, inputs: returned.map(({ id }) => id) }).catch(() => {});
}

/** Takes back what `addToDraft` added, unless the user has changed it. */
export function takeFromDraft(agent: Agent, { text, enclosures }: Message): void {
  change(agent, (draft) => withoutEnclosed(withoutAdded(draft, text), enclosures));
  focusComposer();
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
  change(agent, ({ enclosures, ...draft }) => ({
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
    change(agent, (draft) => committed(draft, message));
  } catch (error) {
    if (isDisconnected(error)) return;
    change(agent, (draft) => refused(draft, message));
    showToast({ text: messageOf(error) });
  } finally {
    inFlight.delete(message.requestId);
  }
  await resumeSending(agent);
}
