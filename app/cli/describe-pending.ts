import { isAsking } from "../contract/asking.ts";
import type { Action, Pending } from "../contract/pending.ts";
import { commandRights, describeScope, SCOOPS_NETWORK, UNFENCED_WARNING } from "../contract/permission-wording.ts";
import type { RefinedPart } from "../contract/refine.ts";
import { revealed, revealedLine } from "../contract/visible.ts";
import { askedText, howToSettle } from "./answers.ts";
import { localTime } from "./output.ts";

const STRANGERS_WORDS = "It was written after outside text reached this conversation.";

export function describePending(pending: Pending): string {
  const { id, agent, question, expiresAt } = pending;
  const expiry = expiresAt === null ? [] : [`Denied unless answered by ${localTime(expiresAt)}.`];
  const lines = [...detailsOf(pending), ...expiry].map((line) => `  ${line}`);
  return [`${id}  ${agent}  ${revealedLine(question.summary)}`, ...lines].join("\n");
}

function detailsOf(pending: Pending): string[] {
  const { question } = pending;
  if (isAsking(question)) return [...quoted(askedText(question)), `${howToSettle(pending)}.`];
  if (question.kind === "check-in") return ["approve goes on, deny stops it, and answer steers it."];
  if (question.kind === "lick") return question.body ? quoted(question.body) : [];
  if (question.kind === "program") return [question.reason, ...quoted(question.steps.join("\n"))];
  if (question.kind === "refinement")
    return [...question.parts.flatMap(partLines), ...(question.fedBy ? [STRANGERS_WORDS] : [])];
  if (question.kind === "plan") return quoted(question.plan);
  if (question.kind !== "approval") return [];
  const offers = question.scopes.map(
    (scope, index) => `${index === 0 ? "--always" : `--scope ${index + 1}`} allows ${describeScope(scope)}`,
  );
  return [revealedLine(question.reason), ...actionLines(question.action), ...offers];
}

function actionLines(action: Action): string[] {
  switch (action.type) {
    case "command":
      return [
        `Runs in ${revealedLine(action.folder)}${commandRights(action)}:`,
        ...quoted(action.command),
        ...(action.unfenced ? [UNFENCED_WARNING] : []),
      ];
    case "file":
      return [
        `${action.access === "read" ? "Reads" : "Writes"} ${revealedLine(action.path)}`,
        ...(action.patch ? quoted(action.patch) : []),
        ...(action.cut ? ["The change is longer than can be shown."] : []),
      ];
    case "drop":
      return [`Ends scoop:${action.scoop}. Its conversation and its folder stay.`];
    case "scoops":
      return [SCOOPS_NETWORK];
    case "window":
      return action.terms.flatMap(quoted);
    case "mcp":
      return quoted(action.input);
    case "fetch":
      return quoted(action.url);
  }
}

export function partLines({ label, patch, reasons }: RefinedPart): string[] {
  const grounds = reasons.flatMap(({ why, evidence: { entry, speaker, excerpt } }) => [
    `Why: ${why}`,
    `Evidence: #${entry} ${speaker}: ${excerpt}`,
  ]);
  return [`${label}:`, ...quoted(patch), ...grounds.map(revealedLine)];
}

/** A bar marks each line that a model wrote, so that none can pass for Parlor's own. */
function quoted(text: string): string[] {
  return revealed(text.replace(/\n$/, ""))
    .split("\n")
    .map((line) => `│ ${line}`);
}
