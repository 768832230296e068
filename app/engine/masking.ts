import { ParlorError } from "../contract/errors.ts";
import type { Question } from "../contract/pending.ts";
import type { Secrets } from "../secrets.ts";
import type { ToolResult } from "./tool.ts";

export function maskResult({ mask }: Secrets, result: ToolResult): ToolResult {
  const { text, detail } = result;
  return {
    ...result,
    text: mask(text),
    detail: detail?.type === "change" ? { ...detail, patch: mask(detail.patch) } : detail,
  };
}

/** Only a diff quotes the user's files. The rest of a card is the model's own words, and must show them exactly. */
export function maskQuestion({ mask }: Secrets, question: Question): Question {
  if (question.kind !== "approval" || question.action.type !== "file" || !question.action.patch) return question;
  return { ...question, action: { ...question.action, patch: mask(question.action.patch) } };
}

/** A model that has read a masked file would otherwise write the mask over the real key. */
export function refuseMasks({ maskIn }: Secrets, input: unknown): void {
  const mask = maskIn(JSON.stringify(input));
  if (!mask) return;
  throw new ParlorError(
    "refused",
    `Nothing was done: ${mask} only stands for a key that is hidden from you, and writing it would destroy the real one. Use edit on the text beside it, or copy the file with cp.`,
  );
}
