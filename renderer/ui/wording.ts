export { counted } from "../../app/contract/wording.ts";

export function duration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = `${Math.floor(minutes / 60)} h`;
  return minutes % 60 ? `${hours} ${minutes % 60} min` : hours;
}

/** 31,200 tokens read as 31k. */
export function tokenCount(tokens: number): string {
  return tokens.toLocaleString("en", { notation: "compact" }).replace("K", "k");
}

/** A phrase that starts a line. An address keeps its case. */
export function capitalised(phrase: string): string {
  return phrase.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

/** "4 Jan", or as the reader's language has it; with the year unless it is this one. */
export function dayOf(at: number): string {
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return new Date(at).toLocaleDateString([], { day: "numeric", month: "short", year });
}
