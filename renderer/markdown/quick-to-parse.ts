// Limits on what is parsed at all. No writer goes past them, and a model stuck in a loop would stall the parser.

/** A block that may still grow is parsed again at each delta. */
const MAX_CHARS = { finished: 48_000, growing: 16_000 };
const MAX_LINE_CHARS = 5000;
const DEEP_NESTING = /^[ \t]*(?:(?:>|[-*+] |\d{1,9}[.)] )[ \t]*){24}/;

/** The parser tries each of these marks against all before it in its paragraph, so its time grows as their square. */
const PAIRED_MARKS = /[*_~[\]<]|\\\(/g;
const MAX_MARK_PAIRS = 1000 ** 2;
/** A blank line, an item or a table's row. */
const PARAGRAPH_END = /\n[ \t\r>]*(?:\n|\||(?:[-*+]|\d{1,9}[.)]) (?=\S))/;
const INNER_CODE = /^[ \t>]*(```|~~~).*?(?:^[ \t>]*\1|(?!.))/gms;
/** Those two only estimate what the parser sees, and this bounds the cost of their being wrong. */
const MAX_MARKS = 4000;

const marksIn = (text: string) => text.match(PAIRED_MARKS)?.length ?? 0;

/** What is not is shown as plain text. */
export function isQuickToParse(text: string, growing = false): boolean {
  const isTame = (line: string) => line.length <= MAX_LINE_CHARS && !DEEP_NESTING.test(line);
  if (text.length > MAX_CHARS[growing ? "growing" : "finished"] || !text.split("\n").every(isTame)) return false;
  const paragraphs = text.replace(INNER_CODE, "").split(PARAGRAPH_END);
  return marksIn(text) <= MAX_MARKS && paragraphs.reduce((sum, one) => sum + marksIn(one) ** 2, 0) <= MAX_MARK_PAIRS;
}
