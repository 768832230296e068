/** A place in a file, as people and models write it: `a.ts:12`, `a.ts:12:5`, `a.ts:12-20`, `a.ts#L12`. */
const PLACE = String.raw`(?::|#L)(\d{1,9})(?:[:\-–]L?\d{1,9})?`;
const LETTER = String.raw`\p{L}\p{N}\p{M}_`;

/** The words of running text that may be paths. A sentence's own full stop is left out. */
export const MENTIONS = new RegExp(`[${LETTER}.~@+/-]{0,300}[${LETTER}/](?:${PLACE})?`, "gu");
const ENDING = new RegExp(`${PLACE}$|#[\\w-]*$`, "u");
const HAS_FOLDER_OR_EXTENSION = /[\p{L}\p{N}][/\\]|[/\\][\p{L}\p{N}.]|\.\p{L}[\p{L}\p{N}]*$/u;

/** Longer than any path that is written out. */
const MAX_MENTION_CHARS = 400;

export interface Mention {
  path: string;
  line?: number;
}

/** Nothing, for what is not even shaped like a path. Whether it is one, only the disk can say. */
export function readMention(text: string): Mention | undefined {
  if (text.length > MAX_MENTION_CHARS || /^[/\\]{2}|:\/\//.test(text)) return undefined;
  const ending = ENDING.exec(text);
  const path = text.slice(0, ending?.index);
  return HAS_FOLDER_OR_EXTENSION.test(path) ? { path, line: Number(ending?.[1]) || undefined } : undefined;
}
