import { bestMatch, fold, patternOf, type Span, unfolded, wordsOf } from "../contract/matching.ts";
import type { Core } from "../engine/core.ts";
import { slices } from "../slices.ts";
import type { StoredEntry } from "../store/entries.ts";
import { type Passage, passagesOf } from "./searchable.ts";
import type { TextIndex } from "./text-index.ts";

const CANDIDATES_PER_READ = 200;

export interface Match {
  entry: StoredEntry;
  passage: Passage;
  /** Where in the passage the phrase is, or else the query's longest word. */
  locate(): Span;
  /** `whole`: the phrase, from word edge to word edge. `scattered`: all its words, somewhere. */
  fit: "whole" | "partial" | "scattered";
}

export interface Scope {
  /**
   * Makes the guide for one pass, which is asked about ever older entries. It answers with the same entry if that
   * is in scope, otherwise with the newest older one that may be, and with 0 when none is left.
   */
  guide(): (candidate: number) => number;
  thinking: boolean;
  signal: AbortSignal;
}

/** The entries that hold the query as a phrase, newest first; then those that hold all its words. */
export async function* find(core: Core, index: TextIndex, query: string, scope: Scope): AsyncGenerator<Match> {
  const words = wordsOf(query);
  if (words.length === 0) return;
  await index.catchUp();
  const phrase = patternOf(words);
  const longestFirst = words.toSorted((a, b) => b.length - a.length).map((word) => patternOf([word]));

  async function* candidates(parts: string[]) {
    for await (const entry of entriesWith(core, index, parts, scope)) {
      const passages = passagesOf(entry).filter(({ thinking }) => scope.thinking || !thinking);
      for (const passage of passages) yield { entry, passage, folded: fold(passage.text) };
    }
  }

  const found = new Set<number>();
  for await (const { entry, passage, folded } of candidates([words.join(" ")])) {
    const match = found.has(entry.id) ? undefined : bestMatch(folded, phrase);
    if (!match) continue;
    found.add(entry.id);
    yield { entry, passage, locate: () => unfolded(passage.text, match.span), fit: match.whole ? "whole" : "partial" };
  }
  if (words.length === 1) return;
  for await (const { entry, passage, folded } of candidates(words)) {
    if (found.has(entry.id) || longestFirst.some((word) => folded.search(word) < 0)) continue;
    const span = bestMatch(folded, longestFirst[0] ?? phrase)?.span ?? [0, 1];
    found.add(entry.id);
    yield { entry, passage, locate: () => unfolded(passage.text, span), fit: "scattered" };
  }
}

async function* entriesWith(core: Core, index: TextIndex, parts: string[], { guide, signal }: Scope) {
  const nextInScope = guide();
  const breathe = slices(signal);
  for (let newest = Number.MAX_SAFE_INTEGER; newest > 0; ) {
    const ids = index.candidates(parts, newest, CANDIDATES_PER_READ);
    for (const id of ids) {
      await breathe();
      if (id > newest) continue;
      newest = nextInScope(id);
      if (newest < id) continue;
      newest = id - 1;
      yield core.entries.get(id);
    }
    if (ids.length < CANDIDATES_PER_READ) return;
  }
}
