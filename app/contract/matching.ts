// What it means for a text to match a query. The host finds by it, and the window highlights by it.

export type Span = [start: number, end: number];

/** Accents, and the vowel points of Hebrew and Arabic. In other scripts a mark is part of the spelling. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]/g;
/** Letters that Unicode does not take apart, and the quotes that editors curl. */
const PLAIN: Record<string, string> = { ς: "σ", ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'", "“": '"', "”": '"' };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const WORD_CHARACTER = /[a-z0-9\p{sc=Cyrillic}\p{sc=Greek}]/u;

/** Removes case, accents and width. Each character folds alone, so a place in the result can be traced back. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(OPTIONAL_MARKS, "")
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter);
}

/** A query's folded words. No character in it has any special meaning. */
export function wordsOf(query: string): string[] {
  return fold(query.toWellFormed()).split(/\s+/).filter(Boolean);
}

/** Matches these words in a folded text, in order and with any space between. か is not the start of が. */
export function patternOf(words: string[]): RegExp {
  const literal = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`${literal.join("\\s+")}(?![\\u3099\\u309a])`, "g");
}

/** Where a folded text holds the pattern, preferably as whole words. */
export function bestMatch(folded: string, pattern: RegExp): { span: Span; whole: boolean } | undefined {
  let first: Span | undefined;
  for (const { index, 0: found } of folded.matchAll(pattern)) {
    const span: Span = [index, index + found.length];
    const whole = !WORD_CHARACTER.test(folded.charAt(index - 1) + folded.charAt(span[1]));
    if (whole) return { span, whole };
    first ??= span;
  }
  return first && { span: first, whole: false };
}

/** Where a text holds the query as a phrase or, failing that, each of its words. */
export function locate(text: string, query: string): Span[] {
  const words = wordsOf(query);
  const folded = words.length > 0 ? fold(text) : "";
  const spanOf = (words: string[]) => {
    const match = folded && bestMatch(folded, patternOf(words));
    return match ? [unfolded(text, match.span)] : [];
  };
  const phrase = spanOf(words);
  return phrase.length > 0 ? phrase : words.flatMap((word) => spanOf([word])).sort(([a], [b]) => a - b);
}

/** The part of a text that a span of its folded form came from. */
export function unfolded(text: string, [start, end]: Span): Span {
  return [characterAt(text, start)[0], characterAt(text, end - 1)[1]];
}

function characterAt(text: string, foldedPlace: number): Span {
  let [low, high, left] = [0, text.length, foldedPlace];
  const widthAt = (place: number) => ((text.codePointAt(place) ?? 0) > 0xffff ? 2 : 1);
  while (high - low > widthAt(low)) {
    const half = (low + high) >> 1;
    const middle = widthAt(half - 1) === 1 ? half : half + (half + 1 < high ? 1 : -1);
    const length = fold(text.slice(low, middle)).length;
    if (length > left) high = middle;
    else [low, left] = [middle, left - length];
  }
  return [low, high];
}
