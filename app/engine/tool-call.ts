import * as z from "zod";
import { type CallBlock, callId } from "../contract/entries.ts";
import type { CallRow } from "../store/calls.ts";
import { getAgent } from "./agents.ts";
import { toolsOf } from "./core.ts";
import { withoutNulls } from "./loose-input.ts";
import { maskQuestion, maskResult, refuseMasks } from "./masking.ts";
import { INTERRUPTED, NOT_RUN } from "./results.ts";
import type { Step } from "./step.ts";
import type { Call, Tool, ToolResult } from "./tool.ts";
import { loadFor } from "./tool-groups.ts";
import { askForCall } from "./waits.ts";

/** A long list of the wrong kind has a fault for each item. */
const MAX_FAULTS_NAMED = 20;

/** One call of a reply, with its tool if the agent has it. */
export interface Job {
  row: CallRow;
  block: CallBlock;
  tool: Tool | undefined;
}

export async function refine({ core }: Step, raw: ToolResult, call: Call): Promise<ToolResult> {
  let result = maskResult(core.secrets, raw);
  for (const refineResult of core.features.all("refineResult")) result = await refineResult(result, call);
  return result;
}

export async function attempt(step: Step, { row, block, tool: known }: Job, call: Call): Promise<ToolResult> {
  const tool = known && !known.group ? known : await loadFor(step.core, call, known);
  if (!tool) {
    const names = toolsOf(step.core, call.agent).map(({ name }) => name);
    throw new Error(`There is no tool named "${block.name}". The tools are: ${names.join(", ")}.`);
  }
  if (block.input === null)
    throw new Error(`The arguments were not valid JSON. Call ${tool.name} again with a JSON object.`);
  const asWritten = tool.input.safeParse(block.input);
  const input = asWritten.success ? asWritten : tool.input.safeParse(withoutNulls(block.input));
  if (!input.success) {
    const faults = z.prettifyError({ issues: input.error.issues.slice(0, MAX_FAULTS_NAMED) });
    throw new Error(`Invalid arguments for ${tool.name}:\n${faults}\nCorrect them and call it again.`);
  }
  if (row.intent !== null) {
    const recovered = tool.recover ? await tool.recover(input.data, JSON.parse(row.intent), call) : INTERRUPTED;
    if (recovered) return recovered;
  }
  if (tool.effect !== "read") refuseMasks(step.core.secrets, block.input);
  return step.run.state === "stopping" ? NOT_RUN : tool.run(input.data, call);
}

export function openCall(step: Step, { row, block }: Job, settled: AbortController): Call {
  const { core, run, live, signal, save } = step;
  const id = callId(row.entry, row.block);
  const call: Call = {
    id,
    tool: block.name,
    get agent() {
      return getAgent(core, run.agent);
    },
    run,
    signal,
    get invocation() {
      const { agent, root, origin } = run;
      const ended = AbortSignal.any([signal, settled.signal]);
      return { agent, sender: agent, cause: id, chain: { root, origin }, ended };
    },
    ask: (question) => askForCall(step, id, maskQuestion(core.secrets, question)),
    print: core.secrets.masking((text) => live.print(id, text)).write,
    progress: (progress) => live.progress(id, { ...progress, message: core.secrets.mask(progress.message ?? "") }),
    masking: core.secrets.masking,
    timingOut() {
      try {
        return core.store.transaction(() =>
          core.features.all("onTimingOut").flatMap((onTimingOut) => onTimingOut(call)),
        );
      } catch (error) {
        // A full disk must not keep a command running.
        core.log(`${run.agent}: a timeout could not be stored.`, error);
        return [];
      }
    },
    async begin(intent, alongside) {
      const joining: unknown[] = [alongside];
      for (const beforeEffect of core.features.all("beforeEffect")) joining.push(await beforeEffect(call, intent));
      await save(() => {
        signal.throwIfAborted();
        core.calls.begin(row, intent);
        for (const change of joining) if (typeof change === "function") change();
      });
    },
  };
  return call;
}
