import type { Sealed } from "../contract/enclosures.ts";
import type { ImageRef, UserBody } from "../contract/entries.ts";
import type { StoredBody } from "../store/entries.ts";

// How a message's enclosures count as part of it. What each one says was fixed when it was sealed.

/** All the words of a message, as a model that takes only text reads them. */
export function wordsOf(message: UserBody, say = (sealed: Sealed) => sealed.reading): string {
  const { text, expansion = text, enclosures = [] } = message;
  return [expansion, ...enclosures.map(say)].filter(Boolean).join("\n\n");
}

/** Without its end, which the caller chooses. No value can end its quotes or the tag. */
export function openingTag(tag: string, attributes: Record<string, string>): string {
  const quoted = Object.entries(attributes).map(([key, value]) => `${key}="${value.replace(/["<>\p{Cc}]/gu, "_")}"`);
  return `<${tag} ${quoted.join(" ")}`.toWellFormed();
}

/** Enclosed text cannot end its tag, or pass for Parlor's own words. */
export function asContent(text: string): string {
  return text.replace(/<(?=\/?(attachment|reference|parlor|lick)\b)/gi, "&lt;").trimEnd();
}

export function imagesOf(body: StoredBody): ImageRef[] {
  if (body.kind === "result") return body.images ?? [];
  if (body.kind !== "user") return [];
  return body.enclosures?.flatMap((sealed) => (sealed.kind === "image" ? sealed.scaled : [])) ?? [];
}
