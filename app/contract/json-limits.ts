import { counted } from "./wording.ts";

/** Deeper than any real document, and far from what would overflow the stack of whatever walks it. */
export const MAX_JSON_DEPTH = 200;
/** Several times the longest list of models. Parsing and checking cost by the value, and nothing else runs meanwhile. */
export const MAX_JSON_VALUES = 250_000;

/** What makes a JSON text too intricate to parse, if anything. It takes one pass, and builds nothing. */
export function pastJsonLimits(json: string): string | undefined {
  // Each level takes two brackets, so this passes nearly every event of a stream unread.
  if (json.length <= 2 * MAX_JSON_DEPTH) return undefined;
  const marks = /["\\[\]{},]/g;
  let isQuoted = false;
  let depth = 0;
  let values = 0;
  while (marks.test(json)) {
    const mark = json[marks.lastIndex - 1];
    if (mark === "\\") marks.lastIndex++;
    else if (mark === '"') isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (mark === "]" || mark === "}") depth--;
    // Each value follows an opening bracket or a comma.
    else if (++values > MAX_JSON_VALUES) return `holds more than ${counted(MAX_JSON_VALUES, "value")}`;
    else if (mark !== "," && ++depth > MAX_JSON_DEPTH) return `nests more than ${MAX_JSON_DEPTH} levels deep`;
  }
  return undefined;
}
