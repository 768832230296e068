import type { CallBlock, ResultBody } from "../../app/contract/entries.ts";
import { costInWords } from "../../app/contract/usage.ts";
import { revealed } from "../../app/contract/visible.ts";
import { inside } from "../folders/paths.ts";
import { counted, duration } from "../ui/wording.ts";
import { wordsFor } from "./tool-words.ts";

/** `arriving`: the model is still writing it. `parked`: it waits for a person. `skipped`: its run ended without it. */
export type CallState = "arriving" | "waiting" | "parked" | "denied" | "running" | "skipped" | ResultBody["status"];

/** More than one line can show. */
const TARGET_CHARS = 200;
/** A quicker command is not worth a figure. */
const NOTABLE_MS = 1000;

/** A text field, or a list of them, of an input that may have any shape. */
export function fieldOf(input: unknown, name: string): string | undefined {
  const value: unknown = Reflect.get(Object(input), name);
  if (Array.isArray(value)) return value.filter((item) => typeof item === "string").join(", ");
  return typeof value === "string" ? value : undefined;
}

export function describeCall(
  { name, input }: Pick<CallBlock, "name" | "input">,
  state: CallState,
  result: ResultBody | undefined,
  folder: string,
) {
  const { icon, verbs, target: field } = wordsFor(name);
  const [asked, doing, did] = verbs;
  const detail = result?.detail;
  const happened = state === "ok" || detail?.type === "command";
  const verb = happened
    ? detail?.type === "change" && detail.created
      ? "Created"
      : did
    : state === "running" || state === "arriving"
      ? doing
      : asked;
  const target = field
    ? (fieldOf(input, field) ?? fieldOf(input, "address") ?? "")
    : field === null
      ? ""
      : shownName(name);
  const shown = field === "path" ? (inside(folder, target) ?? target) : target;
  return {
    icon,
    verb,
    target: revealed(shown.slice(0, TARGET_CHARS).replace(/\s+/g, " ").trim()),
    note: noteOf(state, result),
  };
}

const shownName = (tool: string) => tool.replace(/^mcp__(.+?)__/, "$1: ");

function noteOf(state: CallState, result: ResultBody | undefined): string {
  const detail = result?.detail;
  if (state === "waiting" || state === "stopped" || state === "denied") return state;
  if (state === "parked") return "waiting for you";
  if (state === "skipped") return "not run";
  if (detail?.type === "command" && detail.exitCode) return `exit ${detail.exitCode}`;
  if (state === "error") return "failed";
  if (detail?.type === "program") {
    const { coverage, cost } = detail;
    const spent = cost.requests > 0 ? [counted(cost.requests, "call"), costInWords(cost)] : [];
    return [coverage === "whole" ? "complete" : coverage, ...spent].join(" · ");
  }
  if (detail?.type === "matches") return counted(detail.count, "match", "matches");
  return detail?.type === "command" && detail.durationMs >= NOTABLE_MS ? duration(detail.durationMs) : "";
}
