import { randomBytes } from "node:crypto";
import type { Usage } from "../../../app/providers/types.ts";
import type { ReplyStep } from "../types.ts";

/** What a reply depends on besides its step. A server that does not parse requests can leave it all out. */
export interface StreamContext {
  model?: string;
  inputTokens?: number;
  /** What a thinking signature is bound to. */
  binding?: string;
}

/** Server-sent events: thinking and text, then either the calls and the ending, or an error. */
export interface Stream {
  opening: string[];
  ending: string[];
  failure: string;
}

export type StreamWriter = (step: ReplyStep, context?: StreamContext) => Stream;

export const CHARS_PER_TOKEN = 4;

export function namedEvent(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

export function deltasOf(text: string, step: ReplyStep): string[] {
  if (!step.chunkChars) return text ? [text] : [];
  return text.match(new RegExp(`.{1,${step.chunkChars}}`, "gsu")) ?? [];
}

export function callsOf(step: ReplyStep, freshId: () => string) {
  return (step.calls ?? []).map(({ name, input, id }) => ({
    id: id ?? freshId(),
    name,
    json: typeof input === "string" ? input : JSON.stringify(input ?? {}),
  }));
}

export function randomId(prefix: string, length = 24): string {
  return prefix + randomBytes(length).toString("hex").slice(0, length);
}

export function usageOf(step: ReplyStep, context: StreamContext): Usage {
  const written = `${step.thinking ?? ""}${step.text ?? ""}${step.calls ? JSON.stringify(step.calls) : ""}`;
  const output = Math.ceil(written.length / CHARS_PER_TOKEN);
  return { input: context.inputTokens ?? 1, cacheRead: 0, cacheWrite: 0, output, ...step.usage };
}
