/** By how a word fits a path. The steps are wide enough that length only breaks ties. */
const FIT = { whole: 120, name: 100, nameStart: 80, child: 75, nameWord: 70, inName: 60, inPath: 45, scattered: 40 };
/** A scattered letter that begins no word is a guess. */
const JUMP = { toWord: 2, intoWord: 7, outOfName: 6 };
const LENGTH_COST = 0.01;
const SEPARATORS = "/-_. ";

/** How well a folded path fits all these folded words: higher is better. Undefined if it does not. */
export function score(path: string, words: string[]): number | undefined {
  let total = 0;
  for (const word of words) {
    const fit = fitOf(path, word);
    if (fit === undefined) return undefined;
    total += fit;
  }
  return total / (words.length || 1) - path.length * LENGTH_COST;
}

function fitOf(path: string, word: string): number | undefined {
  if (!holdsInOrder(path, word)) return undefined;
  // A folder ends in a slash, which is part of its name.
  const nameAt = path.lastIndexOf("/", path.length - 2) + 1;
  const inName = path.indexOf(word, nameAt);
  const at = inName >= 0 ? inName : path.lastIndexOf(word);
  if (at < 0) return scatteredFit(path, word, nameAt);
  const end = at + word.length;
  if (at === 0 && end === path.length) return FIT.whole;
  if (end < nameAt) return FIT.inPath;
  if (end === nameAt) return FIT.child;
  if (at > 0 && path[at - 1] !== "/") return startsWord(path, at) ? FIT.nameWord : FIT.inName;
  return end === path.length || path[end] === "." || path[end] === "/" ? FIT.name : FIT.nameStart;
}

/** Turns most paths away, at the speed of `indexOf`. */
function holdsInOrder(path: string, word: string): boolean {
  let at = -1;
  for (let letter = 0; letter < word.length; letter++) {
    at = path.indexOf(word.charAt(letter), at + 1);
    if (at < 0) return false;
  }
  return true;
}

/** Matched from the name's start if the name holds it all, and otherwise from the path's. */
function scatteredFit(path: string, word: string, nameAt: number): number {
  const from = holdsInOrder(path.slice(nameAt), word) ? nameAt : 0;
  let fit = FIT.scattered - (from < nameAt ? JUMP.outOfName : 0);
  for (let letter = 0, next = from; letter < word.length; letter++) {
    const at = placeOf(path, word, letter, next);
    if (at > next) fit -= startsWord(path, at) ? JUMP.toWord : JUMP.intoWord;
    next = at + 1;
  }
  return fit;
}

/** The very next place, or else the start of a word after which the other letters still fit, or else the nearest. */
function placeOf(path: string, word: string, letter: number, from: number): number {
  const nearest = path.indexOf(word.charAt(letter), from);
  let at = nearest;
  while (at > from && !startsWord(path, at)) at = path.indexOf(word.charAt(letter), at + 1);
  return at > nearest && holdsInOrder(path.slice(at + 1), word.slice(letter + 1)) ? at : nearest;
}

function startsWord(path: string, at: number): boolean {
  return at === 0 || SEPARATORS.includes(path.charAt(at - 1));
}

/** Keeps the few best of very many, without sorting them all. Of equals, the first stays. */
export function keepBest<Item>(count: number) {
  const best: { item: Item; score: number }[] = [];
  return {
    best,
    wouldKeep: (score: number) => score > (best[count - 1]?.score ?? Number.NEGATIVE_INFINITY),
    keep(item: Item, score: number): void {
      best.splice(best.findLastIndex((kept) => kept.score >= score) + 1, 0, { item, score });
      best.length = Math.min(best.length, count);
    },
  };
}
