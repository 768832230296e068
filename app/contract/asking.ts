import { ParlorError } from "./errors.ts";
import type { Answer, Question } from "./pending.ts";

/** Pages of prose, and little enough that an answer reaches the model uncut. */
export const MAX_ANSWER_CHARS = 20_000;

/** What `ask_user` shows. Whatever the choices, the user may answer in words of their own. */
export interface Inquiry {
  kind: "question";
  summary: string;
  /** Markdown. */
  text: string;
  choices: string[];
  multiple: boolean;
}

/** What `ask_form` shows. */
export interface Form {
  kind: "form";
  summary: string;
  fields: FormField[];
}

export const FIELD_TYPES = ["text", "number", "date", "choice", "yes_no", "file"] as const;

export interface FormField {
  name: string;
  label: string;
  type: (typeof FIELD_TYPES)[number];
  required: boolean;
  choices: string[];
  multiple: boolean;
  /** Numbers for a number, and dates for a date. */
  min?: number | string;
  max?: number | string;
  default?: FieldValue;
}

/** A date is `YYYY-MM-DD`, and a file is its absolute path on the host. */
export type FieldValue = string | number | boolean | string[];
/** By field name. A field that was left empty is absent. */
export type FormValues = Record<string, FieldValue>;

export function isAsking(question: Question): question is Inquiry | Form {
  return question.kind === "question" || question.kind === "form";
}

export const isAskingTool = (name: string) => name === "ask_user" || name === "ask_form";

/** The choice that was typed as its text, in any case, or else as its number. */
function findChoice(choices: string[], typed: string): string | undefined {
  const wanted = typed.trim();
  const folded = (text: string) => text.normalize().toLowerCase();
  const byText = choices.find((one) => one === wanted) ?? choices.find((one) => folded(one) === folded(wanted));
  // Among choices that are themselves numbers, "2" could mean either.
  const isNumbered = /^\d+$/.test(wanted) && numbersChoices(choices);
  return byText ?? (isNumbered ? choices[Number(wanted) - 1] : undefined);
}

export const numbersChoices = (choices: string[]) => !choices.some((choice) => /^\d+$/.test(choice));

/** The choices that all these words name, each alone or between commas, in the order in which they are offered. */
export function findChoices(choices: string[], words: string[]): string[] | undefined {
  const named = words.flatMap(
    (word) =>
      findChoice(choices, word) ?? word.split(",").flatMap((part) => (part.trim() ? findChoice(choices, part) : [])),
  );
  return named.includes(undefined) ? undefined : choices.filter((choice) => named.includes(choice));
}

/** An answer to a question as it is kept. Throws if it is empty, or chooses what was not offered. */
export function checkReply({ choices, multiple }: Inquiry, typed: Pick<Answer, "chosen" | "text">) {
  const text = typed.text?.toWellFormed().trim() || undefined;
  const chosen = choices.filter((choice) => typed.chosen?.includes(choice));
  const refuse = (sentence: string) => new ParlorError("invalid", sentence);
  if (typed.chosen?.some((choice) => !chosen.includes(choice))) throw refuse("That is not one of the choices.");
  if (chosen.length > 1 && !multiple) throw refuse("Only one of the choices can be taken.");
  if (chosen.length === 0 && !text) throw refuse("The question needs an answer: give one, or dismiss it.");
  if (text && text.length > MAX_ANSWER_CHARS) throw refuse(`An answer holds at most ${MAX_ANSWER_CHARS} characters.`);
  return { chosen, text };
}

export function valueIn(values: FormValues | undefined, { name }: FormField): FieldValue | undefined {
  return values && Object.hasOwn(values, name) ? values[name] : undefined;
}

export function shownValue(value: FieldValue | undefined): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return Array.isArray(value) ? value.join(", ") : String(value ?? "—");
}

/** What stands where the answer would. */
export function whyUnanswered({ kind }: Inquiry | Form, { by, text }: Answer): string {
  if (by === "stop") return "Stopped before you answered";
  if (by === "expiry") return "Expired unanswered";
  if (by === "message") return "You replied with a message";
  return `You ${kind === "form" ? "cancelled" : "dismissed"} it${text?.trim() ? `: ${text.trim()}` : ""}`;
}
