import type { CommandArgument, WordPart } from "unbash";
import { ParlorError } from "../contract/errors.ts";
import { abridged } from "../contract/wording.ts";

/** A word of a command, as far as it is known before the command runs. */
export interface Argument {
  /** As written. */
  text: string;
  /** Absent when an expansion decides it. */
  value?: string;
  /** It may become several words, or none. */
  splits?: boolean;
}

/** Variables that decide what a name runs, or that make a shell or the loader run something more. */
const STEERING = /^(PATH|EXECIGNORE|BASH_\w+|BASHOPTS|SHELLOPTS|ENV|PS4|PROMPT_COMMAND|(LD|DYLD)_\w+)\b/;

/** Enough to recognise a piece of one's own command. */
const MAX_QUOTED_CHARS = 80;

export const quote = (text: string) => `\`${abridged(text, MAX_QUOTED_CHARS)}\``;

export function uncheckable(why: string, advice = "Write out the commands themselves."): ParlorError {
  return new ParlorError("refused", `This cannot be checked against your allowed commands, because ${why}. ${advice}`);
}

export function toArgument(word: CommandArgument): Argument {
  const { text } = word;
  if (word.type === "Assignment") return { text };
  const parts = word.parts ?? [];
  return parts.every(isFixed) ? { text, value: word.value } : { text, splits: parts.some(splits) };
}

function isFixed(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isFixed);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

function splits(part: WordPart): boolean {
  if (part.type !== "DoubleQuoted") return !isFixed(part) && part.type !== "ProcessSubstitution";
  return part.parts.some((inner) => !isFixed(inner) && /^\$(@|\{.*@)/s.test(inner.text));
}

/** For a word that names a variable about to change, alone or as `NAME=value`. */
export function checkVariable({ text, value }: Argument): void {
  const name = value ?? /^"?(\w+\+?=)/.exec(text)?.[1];
  if (name === undefined) throw uncheckable(`${quote(text)} could name any variable`, "Write the name out.");
  const [steering] = STEERING.exec(name) ?? [];
  if (steering) throw uncheckable(`changing ${steering} changes what commands run`, `Leave ${steering} as it is.`);
  if (value !== undefined) checkSubscript(value);
}

/** Bash runs the command in `'a[$(command)]'`, quotes and all, when it later takes that text for a number or a name. */
export function checkSubscript(text: string): void {
  const start = text.search(/\w\[/);
  if (start >= 0 && /\$\(|`/.test(text.slice(start)))
    throw uncheckable(`${quote(text)} has a command inside a subscript`);
}
