import { isAsking } from "../../app/contract/asking.ts";
import type { Entry, SettledBody } from "../../app/contract/entries.ts";

// What each entry is to its turn.

export function isInput({ kind }: Entry): boolean {
  return kind === "user" || kind === "lick";
}

/** The user's own words, so never folded. */
export function isAnswered(entry: Entry): entry is Entry<SettledBody> {
  return entry.kind === "settled" && isAsking(entry.question);
}

/** Work was refused in the user's absence, and the answer may not say so. */
export function hasLapsed(entry: Entry): boolean {
  return entry.kind === "settled" && entry.answer.by === "expiry";
}

/** The user's message, though licks that had been waiting come before it. */
export function openerOf(turn: Entry[]): Entry | undefined {
  return turn.find((entry) => entry.kind === "user" && entry.delivery !== "steer") ?? turn.find(isInput);
}

/** These say something about the conversation. They are never folded, and never end a turn. */
export function isAside(entry: Entry): boolean {
  return (
    entry.kind === "notice" ||
    entry.kind === "summary" ||
    entry.kind === "agenda" ||
    (entry.kind === "settled" && entry.call === null)
  );
}

/** Once it is there, what came before can no longer be retried or undone. */
export function movesOn(entry: Entry): boolean {
  return !isAside(entry) || (entry.kind === "notice" && entry.branched === true);
}

/** An entry outside any run joins the turn before it. */
export function turnsOf(entries: Entry[]): Entry[][] {
  const turns: Entry[][] = [];
  for (const entry of entries) {
    const turn = turns.at(-1);
    if (turn && (entry.run === null || entry.run === turn[0]?.run)) turn.push(entry);
    else turns.push([entry]);
  }
  return turns;
}
