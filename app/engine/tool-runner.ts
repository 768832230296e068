import * as z from "zod";
import { type CallBlock, callId, type ReplyBlock } from "../contract/entries.ts";
import { messageOf } from "../contract/errors.ts";
import type { CallRow } from "../store/calls.ts";
import type { StoredReply } from "../store/entries.ts";
import { getAgent } from "./agents.ts";
import { toolNamed, toolsOf } from "./core.ts";
import { RunHalted } from "./failures.ts";
import { InvocationEnded } from "./handles.ts";
import { withoutNulls } from "./loose-input.ts";
import { maskQuestion, maskResult, refuseMasks } from "./masking.ts";
import { INTERRUPTED, NOT_RUN, storeResult } from "./results.ts";
import type { Step } from "./step.ts";
import type { Call, Tool, ToolResult } from "./tool.ts";
import { loadFor } from "./tool-groups.ts";
import { askForCall } from "./waits.ts";

/** Enough for any sensible reply, without running out of descriptors on a senseless one. */
const MAX_READS_AT_ONCE = 16;
/** A long list of the wrong kind has a fault for each item. */
const MAX_FAULTS_NAMED = 20;

/** Made once, because an abort without a reason captures a stack trace each time. */
const SETTLED = new InvocationEnded();

interface Job {
  row: CallRow;
  block: CallBlock;
  tool: Tool | undefined;
}

/** Runs the open calls of one reply: neighbouring reads together, changes one by one. */
export async function runCalls(step: Step, rows: [CallRow, ...CallRow[]]): Promise<void> {
  const { blocks } = step.core.entries.get<StoredReply>(rows[0].entry);
  const jobs = rows.map((row): Job => {
    const block = blocks[row.block] as CallBlock;
    return { row, block, tool: toolNamed(step.core, step.agent, block.name) };
  });
  for (const group of inGroups(jobs)) {
    if (step.signal.aborted) return;
    // Every call must have let go before the step ends, even if one of them cannot be stored.
    const outcomes = await Promise.allSettled(group.map((job) => settle(step, job)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}

/**
 * Starts a reply's leading `instant` calls before the reply is stored, so that one flush to disk serves it and
 * their results. Call what it returns in that transaction, for the results that have succeeded by then, by block.
 * The rest have had no effect, and run as usual.
 */
export function runAhead(step: Step, blocks: ReplyBlock[]): () => Map<number, ToolResult> {
  const { core, agent } = step;
  const over = new AbortController();
  const unstored = { ...step, signal: over.signal, save: () => Promise.reject(SETTLED) };
  const ready = new Map<number, ToolResult>();

  for (const [index, block] of blocks.slice(0, MAX_READS_AT_ONCE).entries()) {
    if (block.type !== "call") continue;
    const tool = toolNamed(core, agent, block.name);
    if (!tool?.instant) break;
    const job = { row: { agent: agent.id, entry: 0, block: index, maxTokens: null, intent: null }, block, tool };
    const call = openCall(unstored, job, over);
    attempt(unstored, job, call)
      .then(async (result) => (result.status ?? "ok") === "ok" && ready.set(index, await refine(step, result, call)))
      .catch(() => {});
  }

  return () => {
    over.abort(SETTLED);
    return step.signal.aborted ? new Map() : ready;
  };
}

function inGroups(jobs: Job[]): Job[][] {
  const reads = (job: Job | undefined) => job?.tool?.effect === "read";
  const groups: Job[][] = [];
  for (const job of jobs) {
    const last = groups.at(-1);
    if (last && last.length < MAX_READS_AT_ONCE && reads(last[0]) && reads(job)) last.push(job);
    else groups.push([job]);
  }
  return groups;
}

async function settle(step: Step, job: Job): Promise<void> {
  const settled = new AbortController();
  const call = openCall(step, job, settled);
  step.live.print(call.id, "");
  try {
    const result = await attempt(step, job, call).catch((error): ToolResult => {
      return step.signal.aborted
        ? { status: "stopped", text: "Stopped." }
        : { status: "error", text: messageOf(error) };
    });
    if (step.closing.aborted && result.status === "stopped") return;
    const refined = await refine(step, result, call);
    await step.save(() => storeResult(step.core, job.row, refined));
    if (result.ending) throw new RunHalted(result.ending);
  } finally {
    settled.abort(SETTLED);
    step.live.endCall(call.id);
  }
}

async function refine({ core }: Step, raw: ToolResult, call: Call): Promise<ToolResult> {
  let result = maskResult(core.secrets, raw);
  for (const refineResult of core.features.all("refineResult")) result = await refineResult(result, call);
  return result;
}

async function attempt(step: Step, { row, block, tool: known }: Job, call: Call): Promise<ToolResult> {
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
  if (tool.effect === "change") refuseMasks(step.core.secrets, block.input);
  return step.run.state === "stopping" ? NOT_RUN : tool.run(input.data, call);
}

function openCall(step: Step, { row, block }: Job, settled: AbortController): Call {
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
