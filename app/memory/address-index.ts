import type { IndexedSpan } from "../contract/entries.ts";
import { estimateTokens } from "../engine/size.ts";
import { addressOf } from "./verbatim.ts";

export function renderIndex(index: IndexedSpan[]): string {
  return index.map(({ from, to, label }) => `${addressOf(from, to)} ${label}`).join("\n");
}

/**
 * Joins neighbours until the index fits, the older half each time. Every entry stays inside some span,
 * and the recent past keeps the finest grain.
 */
export function fitIndex(spans: IndexedSpan[], tokens: number): IndexedSpan[] {
  let index = spans;
  while (index.length > 1 && estimateTokens(renderIndex(index)) > tokens) {
    const pairs = Math.ceil(index.length / 4);
    const joined = Array.from({ length: pairs }, (_, pair) => join(index[2 * pair], index[2 * pair + 1]));
    index = [...joined.flat(), ...index.slice(2 * pairs)];
  }
  return index;
}

function join(first: IndexedSpan | undefined, second: IndexedSpan | undefined): IndexedSpan[] {
  if (!first || !second) return first ? [first] : [];
  return [{ from: first.from, to: second.to, label: first.label.replace(/( …)?$/, " …") }];
}
