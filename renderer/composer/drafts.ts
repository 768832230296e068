import { create } from "zustand";
import type { Agent, ReturnedInput } from "../../app/contract/agents.ts";
import { type Enclosure, isAttachment, type Message } from "../../app/contract/enclosures.ts";
import { coveringPage } from "../actions/open-page.ts";
import { call } from "../host/connection.ts";
import { recall, remember } from "../ui/remembered.ts";
import { type Draft, EMPTY_DRAFT, withAdded, withEnclosed, withoutAdded, withoutEnclosed, withText } from "./draft.ts";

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

export function changeDraft(agent: Agent, next: (draft: Draft) => Draft): void {
  const draft = next(draftOf(agent));
  useDrafts.setState({ [keyOf(agent)]: draft });
  remember(keyOf(agent), draft.text || draft.enclosures?.length || draft.sending.length > 0 ? draft : null);
}

export function useDraft(agent: Agent): Draft {
  return useDrafts((drafts) => draftOf(agent, drafts));
}

export function typeDraft(agent: Agent, text: string): void {
  changeDraft(agent, (draft) => withText(draft, text));
}

export function replaceDraft(agent: Agent, { text, enclosures }: Message): void {
  changeDraft(agent, (draft) => ({ ...draft, text, enclosures }));
}

/** Puts back what was set aside, after the message that is on its way. */
export function resumeDraft(agent: Agent, { text, enclosures }: Message): void {
  changeDraft(agent, (draft) => withEnclosed({ ...draft, text: draft.text + text }, enclosures));
}

export function enclose(agent: Agent, enclosure: Enclosure): void {
  changeDraft(agent, (draft) => withEnclosed(draft, [enclosure]));
}

export function removeEnclosure(agent: Agent, enclosure: Enclosure): void {
  changeDraft(agent, (draft) => withoutEnclosed(draft, [enclosure]));
}

export function forgetDraft(agent: Agent): void {
  changeDraft(agent, () => EMPTY_DRAFT);
}

/** Nothing is sent any more. The files stay, those that were waiting to be sent too. */
export function takeText(agent: Agent): string {
  const { text, sending, enclosures = [] } = draftOf(agent);
  const all = [...sending.flatMap((message) => message.enclosures ?? []), ...enclosures];
  changeDraft(agent, () => withEnclosed(EMPTY_DRAFT, all.filter(isAttachment)));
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
  changeDraft(agent, (draft) => withEnclosed(withAdded(draft, text), enclosures));
  focusComposer();
}

const collected = new Set<string>();

/** The host offers a withdrawn message until it hears that it has arrived, so one may come twice. */
export function collectReturned(agent: Agent, returned: ReturnedInput[]): void {
  for (const { id, text, enclosures } of returned) {
    const key = `${keyOf(agent)}.${id}`;
    if (!collected.has(key)) changeDraft(agent, (draft) => withEnclosed(withAdded(draft, text), enclosures));
    collected.add(key);
  }
  // If this fails they are offered again, and so it is said again.
  call("input.collect", { to: agent.id, inputs: returned.map(({ id }) => id) }).catch(() => {});
}

/** Takes back what `addToDraft` added, unless the user has changed it. */
export function takeFromDraft(agent: Agent, { text, enclosures }: Message): void {
  changeDraft(agent, (draft) => withoutEnclosed(withoutAdded(draft, text), enclosures));
  focusComposer();
}
