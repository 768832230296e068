import { isQuickToParse } from "./quick-to-parse.ts";

/** A stretch of Markdown that can be drawn by itself. */
export interface Block {
  /** Where it starts in the whole text. */
  start: number;
  text: string;
  /** Set for fenced code, whose `text` is then the code alone. */
  language?: string;
  /** Set where a long block was cut: the head of the table that this part goes on with, or else empty. */
  lead?: string;
}

/** Past this, a list, table or paragraph is cut at its next line: it bounds what one delta parses again. */
const LONG_BLOCK_CHARS = 3000;
/** A finished one is joined again up to a few screens, which is as much as is drawn unseen. */
const JOINED_BLOCK_CHARS = 16_000;

const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;
const LIST_ITEM = /^([-*+]|\d{1,9}[.)])(\s|$)/;
const HEADING = /^#{1,6}\s/;
const TABLE_RULE = /^(?=.*\|)[|: \t]*-[-|:\s]*$/;
const LABEL = /\[[^[\]\n]+\]/g;
/** A footnote's label, or the whole line that gives a link its address. */
const DEFINITION = /^(?:(\[\^[^[\]\s]+\]):|(\[[^[\]\n]+\]): +\S{1,2000}(?: +["'(].{0,500}["')])?(?=[ \t]*$))/gm;

let last: { text: string; blocks: Block[] } = { text: "", blocks: [] };

/** When the text extends the last one given, as a stream's does, only its end is read again. */
export function streamingBlocksOf(text: string): Block[] {
  // The last block's first line may have been unfinished, so the cut before it is not certain either.
  const settled = text.startsWith(last.text) ? last.blocks.slice(0, -2) : [];
  const resume = settled.length > 0 ? last.blocks[settled.length] : undefined;
  last = { text, blocks: [...settled, ...split(text, resume?.start ?? 0, resume?.lead)] };
  return last.blocks;
}

/** No delta will come, so what was cut for their sake is joined again, and references find their definitions. */
export function finishedBlocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  for (const block of split(text, 0, undefined)) {
    const before = blocks.at(-1);
    const joined = before && block.lead !== undefined && before.text + block.text;
    if (joined && joined.length <= JOINED_BLOCK_CHARS && isQuickToParse(joined)) before.text = joined;
    else blocks.push(block);
  }
  shareDefinitions(blocks.filter(({ language }) => language === undefined));
  return blocks;
}

/** Each block gets the definitions that it names. A footnote's is empty: its words stay where they were written. */
function shareDefinitions(blocks: Block[]): void {
  const definitions = new Map<string, string>();
  // The first of a name counts.
  for (const [written, footnote, link = ""] of blocks.flatMap(({ text }) => [...text.matchAll(DEFINITION)]).reverse())
    definitions.set((footnote ?? link).toLowerCase(), `\n\n${written}`);
  if (definitions.size === 0) return;
  for (const block of blocks)
    for (const label of new Set(block.text.toLowerCase().match(LABEL))) block.text += definitions.get(label) ?? "";
}

function split(text: string, from: number, firstLead: string | undefined): Block[] {
  const blocks: Block[] = [];
  let start = from;
  let lead = firstLead;
  let tableHead = firstLead ?? "";
  let previous: string | undefined;
  let inList = false;

  const cut = (end: number, nextLead?: string) => {
    const prose = text.slice(start, end);
    if (prose.trim()) blocks.push({ start, text: prose, lead });
    start = end;
    lead = nextLead;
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
      previous = tableHead = "";
      continue;
    }
    const isItem = LIST_ITEM.test(line);
    const afterBlank = previous?.trim() === "";
    if (isItem || afterBlank || HEADING.test(line)) tableHead = "";
    const opensTable = !tableHead && previous?.includes("|") && TABLE_RULE.test(line);
    // An indented line belongs to what came before it.
    if (/^\S/.test(line)) {
      if (afterBlank && !(inList && isItem)) cut(at);
      else if (at - start > LONG_BLOCK_CHARS && !opensTable) cut(at, tableHead);
      inList ||= isItem;
    }
    if (opensTable) tableHead = previous + line;
    previous = line;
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
