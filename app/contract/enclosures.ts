import type { ImageRef } from "./entries.ts";
import type { Captured, Reference } from "./references.ts";
import type { NewSlot } from "./slots.ts";

/** What a person composes. It keeps this shape in a draft, in the queue and on its way back from either. */
export interface Message {
  text: string;
  enclosures?: Enclosure[];
}

/** Something that goes with a message's text. Small enough to keep in a draft: content is named, never held. */
export type Enclosure = Attachment | Reference;

export type Attachment = StoredFile &
  (
    | { kind: "image"; width: number; height: number; scaled: ImageRef; thumbnail: ImageRef }
    | { kind: "pdf"; pages: number; extracted: { blob: string; bytes: number }; lacksPages?: true }
    | { kind: "text"; pasted?: true }
    | { kind: "file" }
  );

export interface StoredFile {
  name: string;
  /** The file exactly as it was given. */
  blob: string;
  bytes: number;
}

/** An enclosure once it is sent. Its words are fixed then, so requests, sizes, recall, search and export all agree. */
export type Sealed<Kind extends Enclosure = Enclosure> = Kind & {
  /** What a model reads of it, after the message's text. */
  reading: string;
  /** Stands in for `reading` where the model is given the document itself. Without it, none is. */
  caption?: string;
  /** Of a reference. */
  captured?: Captured;
  /** All of a text that `reading` only begins. The agent has it once the message is placed. */
  slot?: NewSlot;
};

/** Two enclosures with the same identity are one. */
export function identityOf(enclosure: Enclosure): string {
  return enclosure.kind === "reference" ? enclosure.token : enclosure.blob;
}

/** The first of each identity. */
export function distinct<Kind extends Enclosure>(enclosures: readonly Kind[]): Kind[] {
  const identities = enclosures.map(identityOf);
  return enclosures.filter((enclosure, index) => identities.indexOf(identityOf(enclosure)) === index);
}

export function isAttachment<Kind extends Enclosure>(enclosure: Kind): enclosure is Kind & Attachment {
  return ["image", "pdf", "text", "file"].includes(enclosure.kind);
}

export function isReference<Kind extends Enclosure>(enclosure: Kind): enclosure is Kind & Reference {
  return enclosure.kind === "reference";
}

export function isEmpty({ text, enclosures = [] }: Message): boolean {
  return text.trim() === "" && !enclosures.some(isAttachment);
}

/** A sent message as it was composed, fit to be sent again. */
export function unsealed({ text, enclosures }: { text: string; enclosures?: Sealed[] }): Message {
  if (!enclosures?.length) return { text };
  // A token that was only pasted in must not come back as one that was chosen.
  const composed = enclosures.filter(({ captured }) => !captured || captured.span);
  return { text, enclosures: composed.map(({ reading, caption, captured, slot, ...enclosure }) => enclosure) };
}

/** For wherever only text can be shown. */
export function outline({ text, enclosures = [] }: Message): string {
  const names = enclosures.filter(isAttachment).map(({ name }) => name);
  return names.length === 0 ? text : `${text}\n[Attached: ${names.join(", ")}]`.trimStart();
}
