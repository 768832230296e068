/** A stretch of Markdown that can be drawn by itself. */
export interface Block {
  /** Where it starts in the whole text. */
  start: number;
  text: string;
  /** Set for fenced code, whose `text` is then the code alone. */
  language?: string;
  /** The head of the table that this block goes on with. */
  tableHead?: string;
}

/** Past this, a list, table or paragraph is cut at its next line: it bounds what one delta parses again. */
const LONG_BLOCK_CHARS = 3000;
/** Limits on what is parsed at all. No writer goes past them, and a model stuck in a loop would stall the parser. */
const MAX_PARSED_CHARS = 16_000;
const MAX_PARSED_LINE_CHARS = 5000;
/** The parser tries each of these marks against all before it in its paragraph, so its time grows as their square. */
const PAIRED_MARKS = /[*_~[\]<]|\\\(/g;
const MAX_MARK_PAIRS = 1000 ** 2;
const PARAGRAPH_END = /\n(?:[ \t\r]*\n|[-*+] (?=\S))/;
const DEEP_NESTING = /^[ \t]*(?:(?:>|[-*+] |\d{1,9}[.)] )[ \t]*){24}/;

const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;
const LIST_ITEM = /^([-*+]|\d{1,9}[.)])(\s|$)/;
const TABLE_HEAD = /^.*\|.*\n[-|: \t]+\r?\n/;
const DEFINITION = /^\[[^\]\n]+\]: /m;

let last: { text: string; blocks: Block[] } = { text: "", blocks: [] };

/** When the text extends the last one given, as a stream's does, only its end is read again. */
export function streamingBlocksOf(text: string): Block[] {
  // The last block's first line may have been unfinished, so the cut before it is not certain either.
  const settled = text.startsWith(last.text) ? last.blocks.slice(0, -2) : [];
  const resume = settled.length > 0 ? last.blocks[settled.length] : undefined;
  last = { text, blocks: [...settled, ...split(text, resume?.start ?? 0, resume?.tableHead)] };
  return last.blocks;
}

/** Reference links and footnotes reach across blocks, so a finished text that has them is drawn as one. */
export function finishedBlocksOf(text: string): Block[] {
  const blocks = split(text, 0, undefined);
  const defines = blocks.some((block) => block.language === undefined && DEFINITION.test(block.text));
  return defines && isQuickToParse(text) ? [{ start: 0, text }] : blocks;
}

/** What is not is shown as plain text. */
export function isQuickToParse(text: string): boolean {
  const isTame = (line: string) => line.length <= MAX_PARSED_LINE_CHARS && !DEEP_NESTING.test(line);
  if (text.length > MAX_PARSED_CHARS || !text.split("\n").every(isTame)) return false;
  const paragraphs = text.split(PARAGRAPH_END);
  return paragraphs.reduce((pairs, one) => pairs + (one.match(PAIRED_MARKS)?.length ?? 0) ** 2, 0) <= MAX_MARK_PAIRS;
}

function split(text: string, from: number, firstTableHead: string | undefined): Block[] {
  const blocks: Block[] = [];
  let start = from;
  let tableHead = firstTableHead;
  let afterBlank = false;
  let inList = false;

  const cut = (end: number) => {
    const prose = text.slice(start, end);
    if (prose.trim()) blocks.push({ start, text: prose, tableHead });
    start = end;
    tableHead = undefined;
    inList = false;
  };

  for (let at = from; at < text.length; ) {
    const end = lineEnd(text, at);
    const line = text.slice(at, end);
    const fence = FENCE.exec(line);
    if (fence?.[1]) {
      cut(at);
      const { code, next } = readCode(text, end, fence[1]);
      blocks.push({ start: at, text: code, language: fence[2] });
      start = at = next;
      continue;
    }
    // An indented line belongs to what came before it.
    if (/^\S/.test(line)) {
      const isItem = LIST_ITEM.test(line);
      if (afterBlank && !(inList && isItem)) cut(at);
      else if (at - start > LONG_BLOCK_CHARS) {
        const head: string | undefined = tableHead ?? TABLE_HEAD.exec(text.slice(start, at))?.[0];
        cut(at);
        tableHead = head;
      }
      inList ||= isItem;
    }
    afterBlank = line.trim() === "";
    at = end;
  }
  cut(text.length);
  return blocks;
}

function lineEnd(text: string, at: number): number {
  return text.indexOf("\n", at) + 1 || text.length;
}

function readCode(text: string, from: number, fence: string): { code: string; next: number } {
  const closing = new RegExp(`^ {0,3}${fence}+[ \\t]*$`, "gm");
  closing.lastIndex = from;
  const found = closing.exec(text);
  const code = text.slice(from, found?.index);
  // Half a closing fence would show as a line of code and vanish again.
  const whole = found ? code : code.replace(/\n[`~]{1,2}$/, "");
  return { code: whole.replace(/\r?\n$/, ""), next: found ? lineEnd(text, found.index) : text.length };
}
