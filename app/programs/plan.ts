import { OPS, type Op } from "../contract/programs.ts";

/** A step that has been checked, with its defaults filled in. */
export interface PlanStep {
  op: Op;
  name: string;
  /** Slots or earlier steps. Only `answer` has more than one. */
  from: [string, ...string[]];
  pattern?: string;
  context?: number;
  pieces?: string;
  maxChars?: number;
  overlap?: number;
  prompt?: string;
  model?: string;
  /** JSON Schema, as text. */
  schema?: string;
  scoop?: boolean;
}

/** Models and sizes are fixed when a program starts, so that it cuts the same pieces whenever it goes on. */
export interface FixedStep extends PlanStep {
  model: string;
  /** How much text one request to its model can hold. */
  roomBytes: number;
  /** For `chunk` and `map`: the largest piece. */
  pieceBytes: number;
}

export const asksModel = ({ op }: Pick<PlanStep, "op">) => op === "map" || op === "reduce";

const described = (type: string, description: string) => ({ type, description });

/** One flat object for every kind of step: small models cannot fill a union. */
export const PLAN_PARAMETERS = {
  type: "object",
  properties: {
    steps: {
      type: "array",
      items: {
        type: "object",
        properties: {
          op: { type: "string", enum: OPS },
          from: described("string", "A slot or an earlier step's name. Default: the step before"),
          name: { type: "string" },
          prompt: described("string", "map, reduce: the task"),
          model: described("string", "map, reduce: a cheaper model"),
          schema: described("object", "map, reduce: JSON Schema of each reply"),
          scoop: described("boolean", "map: a scoop works on each piece, and may run programs"),
          pattern: described("string", "grep, select: a regex"),
          context: described("integer", "grep: lines around a match"),
          pieces: described("string", "select: numbers, as 1-5,9"),
          maxChars: described("integer", "chunk, peek"),
          overlap: described("integer", "chunk"),
        },
        required: ["op"],
      },
    },
    redo: described("string", "Instead of steps: a program's id, to finish it"),
  },
};

export const EXAMPLE =
  '{"steps":[{"op":"map","from":"log","prompt":"List each failure."},{"op":"reduce","prompt":"Merge into one list."}]}';

export const PLAN_DESCRIPTION = `Have a model read all of a slot, however large. map: one call for each piece (each file, cut to fit). reduce: combine the results. grep keeps matching lines, select keeps pieces, chunk sets their size. stat, peek, answer: return a step's size, start or all. Example: ${EXAMPLE}`;
