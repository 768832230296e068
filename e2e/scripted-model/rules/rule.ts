import * as z from "zod";
import type { ErrorStep, SeenMessage } from "../types.ts";

/** What a legal request holds. */
export interface Reading {
  system: string;
  tools: string[];
  messages: SeenMessage[];
  images: SentImage[];
  /** What this reply's thinking is bound to. */
  binding?: string;
}

export interface SentImage {
  mediaType: string;
  base64: string;
}

export class Rejection extends Error {
  readonly error: ErrorStep;

  constructor(message: string, more: Partial<ErrorStep> = {}) {
    super(message);
    this.error = { status: 400, message, ...more };
  }
}

export function demand(holds: unknown, message: string, more?: Partial<ErrorStep>): asserts holds {
  if (!holds) throw new Rejection(message, more);
}

export function parse<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(body);
  if (error) throw new Rejection(error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
  return data;
}

export const identifier = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);
export const filledText = z.string().regex(/\S/, "text content must contain non-whitespace text");
export const objectSchema = z.looseObject({ type: z.literal("object") });
export const effort = z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]);

export const dataUrl = z
  .string()
  .regex(/^data:image\/\w+;base64,/)
  .transform(
    (url): SentImage => ({ mediaType: url.slice(5, url.indexOf(";")), base64: url.slice(url.indexOf(",") + 1) }),
  );

/** `%PDF-`, in base64. */
export const pdfData = z.string().startsWith("JVBERi");
export const pdfFile = {
  filename: z.string().endsWith(".pdf"),
  file_data: z.string().startsWith("data:application/pdf;base64,JVBERi"),
};

/** A message shows the names of its PDFs only if it has some. */
export const seenPdfs = (pdfs: string[]) => (pdfs.length > 0 ? { pdfs } : {});

export function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new Rejection("A tool call's arguments are not valid JSON.");
  }
}

/** The OpenAI formats have no field for a failed call, so Parlor says so in the result's first line. */
export function seenResult(text: string, images: number): Extract<SeenMessage, { role: "result" }> {
  const plain = text.replace(/^\[tool error]\n/, "");
  return { role: "result", text: plain, isError: plain !== text, images };
}

/** Follows calls and results through a conversation: ids are unique, and results come before anything else. */
export function trackCalls() {
  const used = new Set<string>();
  const open = new Set<string>();
  return {
    call(id: string) {
      demand(!used.has(id), `Tool call ids must be unique: ${id} is repeated.`);
      used.add(id);
      open.add(id);
    },
    result(id: string) {
      demand(open.delete(id), `The result for ${id} has no call in the previous message.`);
    },
    expectAnswered() {
      demand(open.size === 0, `Tool calls were found without results immediately after: ${[...open].join(", ")}.`);
    },
  };
}

/** The number in `gpt-6.2-sol`; NaN for any other maker's model. */
export function gptVersion(model: string): number {
  return Number(/^gpt-(\d+(\.\d+)?)/.exec(model)?.[1]);
}

export function checkOpenAiEffort(model: string, asked: string | undefined, temperature: number | undefined): void {
  const version = gptVersion(model);
  const refused =
    (asked !== undefined && version < 5) ||
    (asked === "minimal" && version > 5) ||
    (asked === "none" && (version === 5 || model.includes("astra") || (model.includes("sol") && version >= 6.1)));
  demand(!refused, `Unsupported value: reasoning effort '${asked}' is not supported with the '${model}' model.`, {
    code: "unsupported_value",
  });
  const reasons = version >= 5 && asked !== "none";
  demand(
    !reasons || temperature === undefined,
    "Unsupported parameter: 'temperature' is not supported with this model.",
  );
}
