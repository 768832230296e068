import type { Delivery } from "../../app/contract/agents.ts";
import {
  distinct,
  type Enclosure,
  identityOf,
  isEmpty,
  isReference,
  type Message,
} from "../../app/contract/enclosures.ts";
import { tokensIn } from "../../app/contract/references.ts";

export interface Outgoing extends Message {
  requestId: string;
  /** Exactly as it stood in the composer, spaces and all. */
  text: string;
  delivery: Delivery;
}

/**
 * What is in an agent's composer. A message stays at the front of `text` until the host has committed it.
 * Its enclosures move with it to `sending`.
 */
export interface Draft extends Message {
  sending: Outgoing[];
}

export const EMPTY_DRAFT: Draft = { text: "", sending: [] };

const without = (text: string, front: string) => (text.startsWith(front) ? text.slice(front.length) : text);

/** What has been typed since the last Enter. */
export function unsent({ text, sending }: Draft): string {
  return sending.reduce((rest, message) => without(rest, message.text), text);
}

export function isSendable(draft: Draft): boolean {
  return !isEmpty({ ...draft, text: unsent(draft) });
}

export function committed(draft: Draft, message: Outgoing): Draft {
  const sending = draft.sending.filter((other) => other !== message);
  return { ...draft, text: without(draft.text, message.text), sending };
}

/** The enclosures come back. The text stays, or comes back if it was cleared meanwhile. */
export function refused(draft: Draft, message: Outgoing): Draft {
  const sending = draft.sending.filter((other) => other !== message);
  const rest = withEnclosed({ ...draft, sending }, message.enclosures);
  return draft.text.includes(message.text) ? rest : withAdded(rest, message.text);
}

/** Adds a paragraph after whatever is there. */
export function withAdded(draft: Draft, text: string): Draft {
  if (text === "") return draft;
  return { ...draft, text: draft.text.trim() ? `${draft.text}\n\n${text}` : text };
}

export function withEnclosed(draft: Draft, added: Enclosure[] = []): Draft {
  return added.length === 0 ? draft : { ...draft, enclosures: distinct([...(draft.enclosures ?? []), ...added]) };
}

export function withoutEnclosed(draft: Draft, removed: Enclosure[] = []): Draft {
  const gone = new Set(removed.map(identityOf));
  return { ...draft, enclosures: draft.enclosures?.filter((enclosure) => !gone.has(identityOf(enclosure))) };
}

/** A reference goes with its token, and does not come back with it. */
export function withText(draft: Draft, text: string): Draft {
  if (!draft.enclosures?.some(isReference)) return { ...draft, text };
  const tokens = new Set(tokensIn(text).map(({ token }) => token));
  return { ...draft, text, enclosures: draft.enclosures.filter((one) => !isReference(one) || tokens.has(one.token)) };
}

export function withoutAdded(draft: Draft, text: string): Draft {
  const isLast = text !== "" && `\n\n${draft.text}`.endsWith(`\n\n${text}`);
  return isLast ? { ...draft, text: draft.text.slice(0, -text.length).replace(/\n\n$/, "") } : draft;
}
