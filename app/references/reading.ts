import type { Sealed } from "../contract/enclosures.ts";
import type { Reference, Snapshot } from "../contract/references.ts";
import { asContent, openingTag } from "../engine/enclosures.ts";
import type { Subject } from "./subject.ts";

export type Source = Omit<Subject, "read">;

/** Labels a snapshot as one, so that the model does not take it for the present state of anything. */
export function withSnapshot(reference: Reference, source: Source, { text, cut }: Snapshot, at: number): Sealed {
  const opening = `${openingOf(reference, source, { snapshot: new Date(at).toISOString() })}\n`;
  const content = asContent(text);
  const label = `A snapshot taken when this message was sent${cut ? ", cut short" : ""}.`;
  return {
    ...reference,
    reading: `${opening}${content}\n[${label} ${asContent(source.pointer)}]\n</reference>`,
    captured: { name: source.name, at, span: [opening.length, opening.length + content.length], ...(cut && { cut }) },
  };
}

export function withPointerOnly(token: string, source: Source, at: number): Sealed {
  const reference: Reference = { kind: "reference", token };
  return {
    ...reference,
    reading: `${openingOf(reference, source)}\n[No snapshot was taken. ${asContent(source.pointer)}]\n</reference>`,
    captured: { name: source.name, at },
  };
}

function openingOf({ token }: Reference, { name }: Source, more = {}): string {
  return `${openingTag("reference", { token: token.replaceAll('"', "'"), name, ...more })}>`;
}
