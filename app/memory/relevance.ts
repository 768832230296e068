import { fold } from "../contract/matching.ts";
import { ALWAYS_TAG, type NoteDraft } from "../contract/memory.ts";
import { sum } from "../engine/size.ts";

/** Words that begin alike count as one: "deploy", "deploys", "deployment". */
const STEM_CHARS = 5;
const TAG_WEIGHT = 3;
/** A word in more of the notes than this says nothing about any of them. */
const COMMON_SHARE = 0.5;

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

/** Stems, and in scripts without spaces every pair of characters. */
function termsOf(text: string): Set<string> {
  const spaced = fold(text).replace(UNSPACED, (run) => ` ${run.replace(/(?<=.).(?=.)/gu, "$& $&")} `);
  const words = spaced.match(/[\p{L}\p{M}\p{N}]{2,}/gu) ?? [];
  return new Set(words.map((word) => word.replace(/(?<=...)s$/, "").slice(0, STEM_CHARS)));
}

/** The notes that bear on a topic, most relevant first: rare words count most, and tags more than text. */
export function relevantTo<Note extends NoteDraft>(topic: string, notes: Note[]): Note[] {
  const asked = termsOf(topic);
  const shared = notes.map((note) => {
    const tags = termsOf(note.tags.join(" "));
    return { note, tags, terms: [...termsOf(note.text).union(tags).intersection(asked)] };
  });
  const holders = Map.groupBy(
    shared.flatMap(({ terms }) => terms),
    (term) => term,
  );
  const rarityOf = (term: string) =>
    Math.max(0, Math.log((COMMON_SHARE * notes.length + 1) / (holders.get(term)?.length ?? 1)));
  return shared
    .map(({ note, tags, terms }) => ({
      note,
      score: note.tags.includes(ALWAYS_TAG)
        ? Number.MAX_SAFE_INTEGER
        : sum(terms, (term) => rarityOf(term) * (tags.has(term) ? TAG_WEIGHT : 1)),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ note }) => note);
}
