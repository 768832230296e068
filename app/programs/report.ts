import { formatBytes } from "../contract/format-bytes.ts";
import type { ProgramView, StepView } from "../contract/programs.ts";
import { amountInWords, costInWords } from "../contract/usage.ts";
import { BYTES_PER_TOKEN } from "../engine/size.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import { roomForResults, windowOf } from "../engine/window.ts";
import { EXCERPT_LIMIT, headOf } from "../tools/text-size.ts";
import { howToRedo, NOT_FINISHED } from "./closing.ts";
import type { Task } from "./program.ts";
import { cut, labelOf, type Value, written } from "./value.ts";

/** The answer is copied this much at a time. */
const COPY_BYTES = 256 * 1024;
/** Left for the lines that say what was covered. */
const HEADING_LINES = 200;
const MIN_ANSWER_BYTES = 1_000;

const HEADLINES = {
  whole: "Complete: no step left anything out, and none failed.",
  narrowed: "NARROWED: this answer covers only part of the input. Say so when you use it.",
  partial: "PARTIAL: some of the work failed, so this answer is incomplete. Say so, or finish it.",
};

function account({ steps, cost }: ProgramView, inputs: string[]): string[] {
  const lines = steps
    .filter(({ op }) => op !== "answer")
    .map(({ op, name, note, state }) => `- ${name === op ? op : `${op} "${name}"`}: ${note ?? unnoted(state)}`);
  return [...inputs, ...lines, `${amountInWords("turns", cost.requests)}, cost ${costInWords(cost)}.`];
}

const unnoted = (state: StepView["state"]) => (state === "waiting" ? "not run" : "not finished");

/** For a program that ended without an answer. What it found so far stays stored, and is not shown as if it were one. */
export function unfinished(call: Call, view: ProgramView, inputs: string[], why: string): string {
  const hasBegun = view.steps.some(({ count }) => count);
  return [`${NOT_FINISHED} ${why}`, ...account(view, inputs), ...(hasBegun ? [howToRedo(call)] : [])].join("\n");
}

/** What was covered comes first, where no cut can remove it. An answer too long for the agent's window becomes a slot. */
export async function answer(task: Task, view: ProgramView, inputs: string[], values: Value[]): Promise<ToolResult> {
  const { core, slots, call, step } = task;
  const gaps = [...new Set(values.flatMap(({ gaps }) => gaps))];
  const remedies = new Set(gaps.flatMap(({ remedy }) => remedy ?? []));
  const coverage = remedies.size > 0 ? "partial" : gaps.length > 0 ? "narrowed" : "whole";
  const heading = [HEADLINES[coverage], ...gaps.map(({ text }) => text), ...remedies, ...account(view, inputs)].join(
    "\n",
  );

  const content = await written(task, step.name, async (writer) => {
    for (const [index, value] of values.entries()) {
      if (values.length > 1) await writer.write(`${index > 0 ? "\n" : ""}## ${step.from[index]}\n`);
      if (value.pieces.length === 0) await writer.write("Nothing was found in what was read.\n");
      for (const whole of value.pieces) {
        if (value.kind === "input" || value.kind === "results") await writer.write(`[${labelOf(value, whole)}]\n`);
        for (const piece of await cut(task, { ...value, pieces: [whole] }, COPY_BYTES))
          await writer.write(await slots.read(value.slot, piece));
      }
      call.signal.throwIfAborted();
    }
  });

  const room = (roomForResults(windowOf(core, call.agent.model ?? "")) ?? Infinity) * BYTES_PER_TOKEN;
  const bytes = Math.floor(Math.max(MIN_ANSWER_BYTES, Math.min(room * 0.9, EXCERPT_LIMIT.bytes) - heading.length));
  const start = await slots.read(content, { start: 0, end: bytes + 1 });
  const shown = headOf(start, { bytes, lines: EXCERPT_LIMIT.lines - HEADING_LINES });
  const detail = { type: "program", ...view, coverage } as const;
  if (content.bytes <= bytes && shown === start) return { text: `${heading}\n\n${shown.trimEnd()}`, detail };

  const name = `answer-${call.id}`;
  const pointer = `Only the start of the answer follows. All ${formatBytes(content.bytes)} are in the slot "${name}": read it, or run a program on it.`;
  const lacks = coverage === "whole" ? undefined : `It is a program's ${coverage} answer.`;
  const slot = { name, source: "a program's answer", content: { ...content, lacks } };
  const commit = () => void slots.keep(call.run.agent, slot);
  return { text: `${heading}\n${pointer}\n\n${shown.trimEnd()}`, detail, commit };
}
