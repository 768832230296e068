import * as z from "zod";
import { MAX_SCHEMA_CHARS } from "../contract/delegate.ts";
import type { Op } from "../contract/programs.ts";
import type { PlanStep } from "./plan.ts";
import { readRanges } from "./ranges.ts";

/** Smaller pieces would be mostly instructions, and too many to keep in memory. */
export const MIN_PIECE_CHARS = 500;
/** A whole stack trace. */
const MAX_CONTEXT_LINES = 100;

export type Fields = Omit<PlanStep, "op" | "name" | "from">;
type Field = keyof Fields;

const text = z.string().trim();
const whole = (least: number, most = Number.MAX_SAFE_INTEGER) => z.coerce.number().int().min(least).max(most);

/** Each with what to say when it is wrong. Models write numbers, flags and lists as they please. */
const FIELDS: Record<Field, [z.ZodType, string]> = {
  pattern: [z.string(), 'a regular expression, such as "(?i)error|fatal"'],
  context: [whole(1, MAX_CONTEXT_LINES), `a number of lines up to ${MAX_CONTEXT_LINES}`],
  pieces: [z.coerce.string().refine(readRanges), 'piece numbers from 1, such as "1-5,9"'],
  maxChars: [whole(1), "a whole number of characters"],
  overlap: [whole(1), "a whole number of characters"],
  prompt: [text, "what the model should do, in words"],
  model: [text, "a model's name"],
  schema: [
    z.union([text, z.looseObject({}).transform((one) => JSON.stringify(one))]).pipe(z.string().max(MAX_SCHEMA_CHARS)),
    `a JSON Schema object of at most ${MAX_SCHEMA_CHARS} characters`,
  ],
  scoop: [z.union([z.boolean(), z.stringbool()]), "true or false"],
};

const TAKES: Record<Op, Field[]> = {
  chunk: ["maxChars", "overlap"],
  grep: ["pattern", "context"],
  select: ["pieces", "pattern"],
  stat: [],
  peek: ["maxChars"],
  map: ["prompt", "model", "schema", "scoop"],
  reduce: ["prompt", "model", "schema"],
  answer: [],
};

const NEEDS_ONE_OF: Partial<Record<Op, Field[]>> = {
  grep: ["pattern"],
  select: ["pieces", "pattern"],
  map: ["prompt"],
  reduce: ["prompt"],
};

/** Models fill the fields that they do not mean with one of these. */
export function isBlank(value: unknown): boolean {
  if (typeof value === "object") return Object.keys(value ?? {}).length === 0;
  return !value || String(value).trim() === "";
}

/** A step's own fields. What is wrong with them goes to `complain`. */
export function readFields(op: Op, written: Record<string, unknown>, complain: (problem: string) => void): Fields {
  const fields: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(written)) {
    if (isBlank(value)) continue;
    const field = TAKES[op].find((one) => one === key);
    if (!field) {
      complain(`it has no "${key}". Remove it; ${op} takes ${["from", "name", ...TAKES[op]].join(", ")}.`);
      continue;
    }
    const [schema, expected] = FIELDS[field];
    const read = schema.safeParse(value);
    if (read.success) fields[field] = read.data;
    else complain(`make "${field}" ${expected}.`);
  }
  const needed = NEEDS_ONE_OF[op];
  if (needed?.every((field) => isBlank(written[field])))
    complain(`add ${needed.map((field) => `"${field}": ${FIELDS[field][1]}`).join("; or ")}.`);
  if (op === "chunk" && Number(fields.maxChars) < MIN_PIECE_CHARS)
    complain(`make "maxChars" at least ${MIN_PIECE_CHARS}, or leave it out to fit the model.`);
  return fields;
}
