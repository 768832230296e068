/** For people: "1,200 files". */
export function counted(count: number, one: string, many = `${one}s`): string {
  // Given options instead, each call would build a formatter.
  return `${(Math.round(count * 10) / 10).toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** The text, or its first `chars` and an ellipsis. No half of a character is left. */
export function abridged(text: string, chars: number): string {
  return text.length > chars ? `${text.slice(0, chars).toWellFormed()}…` : text;
}

/** "a, b and 3 more". */
export function firstFew(names: readonly string[], most: number): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
