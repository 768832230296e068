import type { Question } from "./pending.ts";
import { revealedLine } from "./visible.ts";

/** About what a system notification shows. */
const MAX_NOTICE_CHARS = 200;

/** Something worth a notification, unless the user is looking at `cone`. */
export interface Notice {
  /** A later one with the same id takes its place. */
  id: string;
  agent: string;
  cone: string;
  title: string;
  body: string;
}

const WISHES: Partial<Record<Question["kind"], string>> = {
  plan: "has a plan for you",
  approval: "needs your approval",
  question: "has a question",
  refinement: "proposes a refinement",
  form: "has a form for you",
};

export function noticeOf(agentName: string, { kind, summary }: Question) {
  return {
    title: `${agentName} ${WISHES[kind] ?? "needs you"}`,
    body: noticeText(kind === "question" ? unmarked(summary) : summary),
  };
}

export function noticeText(text: string): string {
  const start = text.slice(0, MAX_NOTICE_CHARS).replace(/\p{Cs}$/u, "");
  return revealedLine(start.trim().replace(/\s*\n\s*/g, " ")) + (start === text ? "" : "…");
}

/** Markdown for a line that shows only plain text. The stars of a glob stay. */
export function unmarked(markdown: string): string {
  return markdown
    .replace(/!?\[([^[\]\n]*)\]\([^()\s]*\)/g, "$1")
    .replace(/(?<!\S)\*(\p{L}[^*\n]*)(?<! )\*(?!\*)/gu, "$1")
    .replace(/(?<!\/)\*\*(?![\s/])|(?<![\s/])\*\*(?!\/)|~~|`|^(?:#+|>) /gm, "");
}
