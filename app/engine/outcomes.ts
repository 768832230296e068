import type { RunResult } from "../contract/calls.ts";
import { ParlorError } from "../contract/errors.ts";
import type { StoredReply } from "../store/entries.ts";
import { failureOf } from "../store/runs.ts";
import { getAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { textOf } from "./transcript.ts";

/** What became of an input, or nothing while that is still open. */
export function outcomeOf(core: Core, inputId: number): RunResult | undefined {
  const input = core.inputs.get(inputId);
  if (!input) throw new ParlorError("not-found", "That message no longer exists.");
  if (input.state === "withdrawn") return { outcome: "withdrawn", answer: "" };
  if (input.state === "queued" && getAgent(core, input.agent).held) {
    return { outcome: "held", answer: "", failure: failureOf(core.runs.latest(input.agent)) };
  }
  const run = core.runs.get(input.run);
  if (!run || run.state === "running" || run.state === "stopping") return undefined;
  const answer = run.reply === null ? "" : textOf(core.entries.get<StoredReply>(run.reply).blocks);
  return { outcome: run.state, answer, failure: failureOf(run) };
}
