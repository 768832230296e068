import { type FieldValue, type FormField, type FormValues, findChoices, MAX_ANSWER_CHARS, valueIn } from "./asking.ts";
import { messageOf } from "./errors.ts";

// The one reading of a form, for the window, the commands and the host.

export interface ReadForm {
  values: FormValues;
  /** A sentence for each field that does not fit, by its name. */
  problems: Map<string, string>;
}

/** `locate` turns a typed file into its real path, or throws. Only the host has the files. */
export function readForm(fields: FormField[], typed: FormValues, locate = (path: string) => path): ReadForm {
  const values: [string, FieldValue][] = [];
  const problems = new Map<string, string>();
  for (const field of fields) {
    try {
      const value = readField(field, valueIn(typed, field) ?? field.default);
      if (value !== undefined) values.push([field.name, field.type === "file" ? locate(String(value)) : value]);
      else if (field.required) problems.set(field.name, "This needs an answer.");
    } catch (error) {
      problems.set(field.name, messageOf(error));
    }
  }
  return { values: Object.fromEntries(values), problems };
}

/** Nothing, for a field that was left empty. Throws a sentence that says what would fit. */
export function readField(field: FormField, typed: FieldValue | undefined): FieldValue | undefined {
  const words = [typed ?? []].flat().map((word) => String(word).toWellFormed().trim());
  const text = words.join("\n");
  if (words.every((word) => word === "")) return undefined;
  if (text.length > MAX_ANSWER_CHARS) throw new Error(`Write at most ${MAX_ANSWER_CHARS} characters.`);
  if (words.length > 1 && !field.multiple) throw new Error("Give only one answer.");
  switch (field.type) {
    case "text":
      return text;
    case "file":
      // As "Copy as path" on Windows, or a drop on a terminal, gives it.
      return text.replace(/^(["'])(.+)\1$/, "$2");
    case "number":
      return within(field, numberOf(text));
    case "date":
      return within(field, dateOf(text));
    case "yes_no":
      if (!/^(y|yes|true|n|no|false)$/i.test(text)) throw new Error("Answer yes or no.");
      return /^[yt]/i.test(text);
    case "choice": {
      const chosen = findChoices(field.choices, words);
      if (chosen?.length && (field.multiple || chosen.length === 1)) return field.multiple ? chosen : chosen[0];
      throw new Error(`Choose ${field.multiple ? "among" : "one of"}: ${field.choices.join(", ")}.`);
    }
  }
}

/** A comma is refused rather than guessed at: 1,500 is a thousand times more in some countries than in others. */
function numberOf(text: string): number {
  const number = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  if (Number.isNaN(number)) throw new Error("Write a number, such as 1500 or 2.5.");
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) throw new Error("That number is too large to keep exactly.");
  return number;
}

function dateOf(text: string): string {
  if (/^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text)) return text;
  throw new Error("Write a real date, as YYYY-MM-DD.");
}

function within<Value extends number | string>(field: FormField, value: Value): Value {
  const { min = value, max = value } = field;
  if (value < min || value > max) throw new Error(`It must be ${rangeOf(field)}.`);
  return value;
}

/** "from 1 to 9", for a field that has bounds. */
export function rangeOf({ type, min, max }: FormField): string | undefined {
  if (min !== undefined && max !== undefined) return `from ${min} to ${max}`;
  if (min !== undefined) return `${min} or ${type === "date" ? "later" : "more"}`;
  return max === undefined ? undefined : `${max} or ${type === "date" ? "earlier" : "less"}`;
}
