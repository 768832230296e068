import type { Core } from "../engine/core.ts";
import { imagesIn } from "../engine/size.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import { find, type Match } from "../search/find.ts";
import type { TextIndex } from "../search/text-index.ts";
import { headOf, type TextLimit, tailOf } from "../tools/text-size.ts";
import { roomLeft } from "./recall-address.ts";
import { addressOf, headingOf, type Range, verbatim } from "./verbatim.ts";

const MATCHES_PER_PAGE = 8;
/** A longer entry is shown only around its match: a query should not fill the window that compaction has emptied. */
const EXCERPT = { mostBytes: 2_400, leastBytes: 400, lines: 200 };
/** So many matches inside other words ("key-1" in "key-17") are passed over in search of whole ones. */
const MAX_PASSED_OVER = 5_000;

interface Asked {
  head: number | null;
  query: string;
  range: Range | undefined;
  /** How many matches to skip. */
  offset: number;
  room: TextLimit;
  call: Call;
}

/** One page of the branch's entries that hold the query: the closest fits first, and among those the newest. */
export async function recallQuery(core: Core, index: TextIndex, asked: Asked): Promise<ToolResult> {
  const { offset, room } = asked;
  const matches = (await bestMatches(core, index, asked)).slice(offset);
  if (matches.length === 0) {
    return {
      text: offset > 0 ? "There are no more matches." : "Nothing holds all of those words. Try fewer, or others.",
    };
  }
  const share = Math.floor(room.bytes / Math.min(matches.length, MATCHES_PER_PAGE));
  const bytes = Math.min(EXCERPT.mostBytes, Math.max(EXCERPT.leastBytes, share), roomLeft(room, []).bytes);
  const parts: string[] = [];
  for (const match of matches.slice(0, MATCHES_PER_PAGE)) {
    const part = render(match, { bytes, lines: EXCERPT.lines });
    if (parts.length > 0 && Buffer.byteLength([...parts, part].join("\n")) > room.bytes) break;
    parts.push(part);
  }
  if (parts.length < matches.length) parts.push(`[More: the same query with offset ${offset + parts.length}]`);
  return { text: parts.join("\n") };
}

async function bestMatches(core: Core, index: TextIndex, { head, query, range, offset, call }: Asked) {
  const { from, to } = range ?? { from: 1, to: Number.MAX_SAFE_INTEGER };
  function guide() {
    let place = head;
    return (candidate: number) => {
      place = core.entries.newestThrough(place, Math.min(candidate, to));
      return place !== null && place >= from ? place : 0;
    };
  }

  const wanted = offset + MATCHES_PER_PAGE + 1;
  const whole: Match[] = [];
  const others: Match[] = [];
  let passedOver = 0;
  for await (const match of find(core, index, query, { guide, thinking: false, signal: call.signal })) {
    // Scattered words are mostly noise beside the very phrase.
    if (match.fit === "scattered" && (whole.length > 0 || others.length >= wanted)) break;
    if (match.fit === "whole") whole.push(match);
    else if (others.length < wanted) others.push(match);
    else passedOver++;
    if (whole.length >= wanted || passedOver > MAX_PASSED_OVER) break;
  }
  return [...whole, ...others];
}

function render({ entry, passage, locate }: Match, limit: TextLimit): string {
  const { speaker, text } = verbatim(entry) ?? { speaker: entry.kind, text: passage.text };
  const image = imagesIn(entry) > 0 ? `recall ${addressOf(entry.id)} shows its image` : undefined;
  if (headOf(text, limit) === text) return `${headingOf(entry.id, speaker, image)}\n${text}`;

  const [start] = locate();
  const before = tailOf(passage.text.slice(0, start), { bytes: Math.floor(limit.bytes / 3), lines: limit.lines / 4 });
  const from = headOf(passage.text.slice(start), { ...limit, bytes: limit.bytes - Buffer.byteLength(before) });
  const offset = text === passage.text ? `from offset ${start - before.length}` : "in part";
  return `${headingOf(entry.id, speaker, `${offset}; its address has all`)}\n${before}${from}`;
}
