import * as z from "zod";
import { FIELD_TYPES, type FieldValue, type Form, type FormField, type Inquiry } from "../contract/asking.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { readField } from "../contract/form-values.ts";

// What a model wrote, made into what a person is shown.

/** A card is read at a glance. Anything longer belongs in the reply before it. */
const MAX_QUESTION_CHARS = 4_000;
const MAX_LABEL_CHARS = 300;
const MAX_CHOICES = 30;
const MAX_FIELDS = 20;
const MAX_SUMMARY_CHARS = 200;

/** What models also call the types. */
const TYPE_SYNONYMS = new Map([
  ["string", "text"],
  ["integer", "number"],
  ["select", "choice"],
  ["boolean", "yes_no"],
  ["yes/no", "yes_no"],
  ["yesno", "yes_no"],
]);

const oneLine = (text: string) => text.toWellFormed().trim().replace(/\s+/g, " ");
const line = z.string().max(MAX_LABEL_CHARS).transform(oneLine);
const choices = z
  .array(z.union([line, z.number().transform(String)]))
  .max(MAX_CHOICES)
  .nullish()
  .transform((all) => [...new Set(all)].filter(Boolean));
const scalar = z.union([z.string(), z.number()]);

export const questionInput = z.object({
  question: z.string().max(MAX_QUESTION_CHARS),
  choices,
  multiple: z.boolean().optional(),
});

const fieldInput = z.object({
  name: line.nullish(),
  label: line.nullish(),
  type: z.preprocess((type) => TYPE_SYNONYMS.get(String(type)) ?? type ?? "text", z.enum(FIELD_TYPES)).default("text"),
  required: z.boolean().nullish(),
  choices,
  multiple: z.boolean().nullish(),
  min: scalar.nullish(),
  max: scalar.nullish(),
  default: z.union([scalar, z.boolean(), z.array(z.string())]).nullish(),
});

export const formInput = z.object({ title: line, fields: z.array(fieldInput).min(1).max(MAX_FIELDS) });

const refuse = (sentence: string) => new ParlorError("invalid", `Nothing was asked: ${sentence}`);

export function inquiryOf({ question, choices, multiple = false }: z.output<typeof questionInput>): Inquiry {
  const text = question.toWellFormed().trim();
  if (!/[^\s\p{C}]/u.test(text)) throw refuse("the question is empty. Write it out, and call again.");
  const summary = oneLine(text).slice(0, MAX_SUMMARY_CHARS).toWellFormed();
  return { kind: "question", summary, text, choices, multiple: multiple && choices.length > 0 };
}

export function formOf({ title, fields: written }: z.output<typeof formInput>): Form {
  if (!title) throw refuse("the title is empty. Say what the form is for, and call again.");
  const fields = written.map(fieldOf);
  const names = fields.map(({ name }) => name.toLowerCase());
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw refuse(`two fields are named "${repeated}". Give each a name of its own.`);
  return { kind: "form", summary: title, fields };
}

/** A field that nobody could fill in is refused here, rather than found out by the user. */
function fieldOf(written: z.output<typeof fieldInput>, index: number): FormField {
  const { type, choices } = written;
  const label = written.label || written.name;
  if (!label) throw refuse(`fields[${index}] needs a name.`);
  if (type === "choice" && choices.length === 0) throw refuse(`fields[${index}] is a choice, so it needs choices.`);
  const field: FormField = {
    // `parlor answer` takes NAME=VALUE.
    name: (written.name || label).replaceAll("=", "_"),
    label,
    type,
    required: written.required ?? true,
    choices: type === "choice" ? choices : [],
    multiple: type === "choice" && written.multiple === true,
  };

  function read(key: "min" | "max" | "default"): FieldValue | undefined {
    try {
      return readField(field, written[key] ?? undefined);
    } catch (error) {
      throw refuse(`fields[${index}].${key} does not fit its field. ${messageOf(error)}`);
    }
  }
  // Each is read by the field as it stands so far, so `max` is held to `min`, and `default` to both.
  if (type === "number" || type === "date")
    for (const bound of ["min", "max"] as const) field[bound] = scalar.optional().parse(read(bound));
  return { ...field, default: read("default") };
}
