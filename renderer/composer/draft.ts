import type { Delivery } from "../../app/contract/agents.ts";

export interface Outgoing {
  requestId: string;
  /** Exactly as it stood in the composer, spaces and all. */
  text: string;
  delivery: Delivery;
}

/** What is in an agent's composer. A message stays at the front of `text` until the host has committed it. */
export interface Draft {
  text: string;
  sending: Outgoing[];
}

export const EMPTY_DRAFT: Draft = { text: "", sending: [] };

const without = (text: string, front: string) => (text.startsWith(front) ? text.slice(front.length) : text);

/** What has been typed since the last Enter. */
export function unsent({ text, sending }: Draft): string {
  return sending.reduce((rest, message) => without(rest, message.text), text);
}

export function committed(draft: Draft, message: Outgoing): Draft {
  return { text: without(draft.text, message.text), sending: draft.sending.filter((other) => other !== message) };
}

/** The text stays, or comes back if it was cleared meanwhile. */
export function refused(draft: Draft, message: Outgoing): Draft {
  const rest = { ...draft, sending: draft.sending.filter((other) => other !== message) };
  return draft.text.includes(message.text) ? rest : withAdded(rest, message.text);
}

/** Adds a paragraph after whatever is there. */
export function withAdded(draft: Draft, text: string): Draft {
  return { ...draft, text: draft.text.trim() ? `${draft.text}\n\n${text}` : text };
}

export function withoutAdded(draft: Draft, text: string): Draft {
  const isLast = text !== "" && `\n\n${draft.text}`.endsWith(`\n\n${text}`);
  return isLast ? { ...draft, text: draft.text.slice(0, -text.length).replace(/\n\n$/, "") } : draft;
}
