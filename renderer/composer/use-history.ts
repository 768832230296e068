import { type KeyboardEvent, useEffect, useEffectEvent, useRef } from "react";
import { flushSync } from "react-dom";
import type { Agent } from "../../app/contract/agents.ts";
import { identityOf, type Message } from "../../app/contract/enclosures.ts";
import type { SentMessage } from "../../app/contract/slash.ts";
import { uploadsOf } from "../attachments/uploading.ts";
import { call } from "../host/connection.ts";
import { belongsToIme } from "../ui/keys.tsx";
import { recall, remember } from "../ui/remembered.ts";
import { draftOf, replaceDraft, resumeDraft } from "./drafts.ts";
import { onSend } from "./outgoing.ts";

/** The draft that a walk has set aside, and the messages walked through: newest first, the last on screen. */
interface Walk {
  unsent: Message;
  trail: SentMessage[];
}

/** Whether the caret is on the first line, or for `down` the last. Of a line that wraps, only its very end counts. */
function isAtEdge(field: HTMLTextAreaElement, down: boolean): boolean {
  const { value, selectionStart, selectionEnd } = field;
  if (selectionStart !== selectionEnd) return false;
  const { lineHeight, paddingTop, paddingBottom } = getComputedStyle(field);
  const textHeight = field.scrollHeight - Number.parseFloat(paddingTop) - Number.parseFloat(paddingBottom);
  return selectionStart === (down ? value.length : 0) || textHeight < 1.9 * Number.parseFloat(lineHeight);
}

const gistOf = ({ text, enclosures = [] }: Message) => [text, ...enclosures.map(identityOf)].join();

/** ↑ and ↓ walk what was sent. A walk is stored like the draft, so what it has set aside also outlasts a restart. */
export function useHistory(agent: Agent) {
  const key = `walk.${agent.id}.${agent.createdAt}`;
  const walk = () => recall<Walk | null>(key, null);
  /** Keys take turns, since each may wait for the host. */
  const steps = useRef(Promise.resolve());
  /** Changes to messages that the walk has moved on from. */
  const edits = useRef(new Map<number, Message>());

  const bringBackUnsent = useEffectEvent(() => {
    const unsent = walk()?.unsent;
    remember(key, null);
    edits.current.clear();
    if (unsent) resumeDraft(agent, unsent);
  });
  // After whoever sends has finished with the draft.
  useEffect(() => onSend(agent, () => queueMicrotask(bringBackUnsent)), [agent]);

  async function olderThan(shown: SentMessage | undefined): Promise<SentMessage | null> {
    let older: SentMessage | null | undefined = shown;
    do older = await call("conversation.lastSent", { to: agent.id, before: older?.id });
    while (older && shown && gistOf(older) === gistOf(shown));
    return older;
  }

  async function step(field: HTMLTextAreaElement, down: boolean) {
    const draft = draftOf(agent);
    const onScreen = { text: draft.text, enclosures: draft.enclosures };
    const { unsent, trail } = walk() ?? { unsent: onScreen, trail: [] };
    const shown = trail.at(-1);
    const older = down ? null : await olderThan(shown);
    // A file on its way belongs to the message on screen.
    const isBusy = draft.sending.length + uploadsOf(agent).length > 0;
    if (!(down ? shown : older) || draftOf(agent) !== draft || isBusy) return;
    if (shown) edits.current.set(shown.id, onScreen);
    const next = older ? [...trail, older] : trail.slice(0, -1);
    const message = next.at(-1);
    remember(key, message ? { unsent, trail: next } : null);
    flushSync(() => replaceDraft(agent, message ? (edits.current.get(message.id) ?? message) : unsent));
    field.setSelectionRange(field.value.length, field.value.length);
  }

  /** Whether the key was the history's. */
  return function takesKey(event: KeyboardEvent<HTMLTextAreaElement>): boolean {
    const { key: pressed, currentTarget: field } = event;
    const isModified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
    if ((pressed !== "ArrowUp" && pressed !== "ArrowDown") || isModified || belongsToIme(event.nativeEvent))
      return false;
    const down = pressed === "ArrowDown";
    // A message of many lines is passed with one key, until it is changed or the caret moved.
    const isUntouched = walk()?.trail.at(-1)?.text === field.value && field.selectionStart === field.value.length;
    if (!isUntouched && !isAtEdge(field, down)) return false;
    event.preventDefault();
    // While the host is away there is no history, and the draft stays.
    steps.current = steps.current.then(() => step(field, down)).catch(() => {});
    return true;
  };
}
