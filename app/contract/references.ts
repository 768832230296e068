// What `@` text means. The window marks by it, and the host captures by it.

/** A few hundred lines: enough to talk about, and the pointer leads to the rest. */
export const MAX_SNAPSHOT_CHARS = 20_000;
/** Together at most about 100,000 tokens. */
export const MAX_REFERENCES = 20;
/** The longest path, quoted. */
export const MAX_TOKEN_CHARS = 4_200;

/** Something that the user chose to point at. It counts only while its token is in the message's text. */
export interface Reference {
  kind: "reference";
  /** As it stands in the text, from its `@`. */
  token: string;
  /** A selection cannot be found again, so it alone brings its text. */
  selected?: Snapshot;
}

export interface Snapshot {
  text: string;
  /** It is only the beginning. */
  cut?: true;
}

/** What a reference came to when it was sent. */
export interface Captured {
  name: string;
  at: number;
  /** Where in its `reading` the snapshot is. A token that was pasted in, not chosen, has only a pointer. */
  span?: [start: number, end: number];
  cut?: true;
}

export type Pointable = "file" | "folder" | "scoop" | "report" | "lick" | "message";

export interface ReferenceOffer {
  what: Pointable;
  token: string;
  label: string;
  detail: string;
}

export interface FoundToken {
  token: string;
  start: number;
  end: number;
}

/** Not inside a word, an e-mail address or a URL. Some scripts put no space between words. */
const AT = String.raw`(?<![[\p{L}\p{N}\p{M}_.%+\-@\/\\]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}]])@`;
const BARE_CHARACTER = String.raw`[\p{L}\p{N}\p{M}_.~:#+@\/\-]`;
/** Punctuation at the end is the sentence's. Its runs are short, so that no text makes the search backtrack far. */
const BARE = String.raw`(?:[.~:#+@\-]{0,4}[\p{L}\p{N}\p{M}_\/]){1,4096}`;
const QUOTED = String.raw`"(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[0-9a-f]{4}){0,4096}`;

const TOKEN = new RegExp(`${AT}(?:${QUOTED}"|${BARE})`, "gv");
const BEING_TYPED = new RegExp(`${AT}(?:${QUOTED}|${BARE_CHARACTER}{0,4096})$`, "v");
const NEEDS_NO_QUOTES = new RegExp(`^${BARE}$`, "v");
const SELECTION = /#selection\d*$/;

export function* tokensIn(text: string): Generator<FoundToken> {
  if (!text.includes("@")) return;
  for (const { 0: token, index } of text.matchAll(TOKEN)) yield { token, start: index, end: index + token.length };
}

/** The unfinished token that ends at the caret. */
export function tokenBefore(text: string, caret: number): { start: number; query: string } | undefined {
  const from = Math.max(0, caret - MAX_TOKEN_CHARS);
  const typed = BEING_TYPED.exec(text.slice(from, caret));
  return typed ? { start: from + typed.index, query: typed[0].replace(/^@"?/, "") } : undefined;
}

/** A target is a path, or `scoop:<handle>`, `report:<handle>/<id>`, `lick:<entry>` or `message:<entry>`. */
export function tokenFor(target: string): string {
  return `@${NEEDS_NO_QUOTES.test(target) ? target : JSON.stringify(target.replace(/[\x7f-\x9f]/g, "\uFFFD"))}`;
}

/** For a part of `target`, or of `terminal`. The nth selection from one place is numbered. */
export function selectionToken(target: string, nth: number): string {
  return tokenFor(`${target}#selection${nth > 1 ? nth : ""}`);
}

export function readToken(token: string): { target: string; isSelection: boolean } {
  const written: string = token.startsWith('@"') ? JSON.parse(token.slice(1)) : token.slice(1);
  return { target: written.replace(SELECTION, ""), isSelection: SELECTION.test(written) };
}

/** Which of the things that are not paths a target names, and its id. */
export function namedBy(target: string): { what: Exclude<Pointable, "file" | "folder">; id: string } | undefined {
  const what = (["scoop", "report", "lick", "message"] as const).find((word) => target.startsWith(`${word}:`));
  return what && { what, id: target.slice(what.length + 1) };
}

/** `./` keeps a file with an odd name from being taken for something else. */
export function pathToken(path: string): string {
  return tokenFor(namedBy(path) || path.startsWith("~") ? `./${path}` : path);
}
