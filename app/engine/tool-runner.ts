import type { CallBlock, ReplyBlock } from "../contract/entries.ts";
import { messageOf } from "../contract/errors.ts";
import type { CallRow } from "../store/calls.ts";
import type { StoredReply } from "../store/entries.ts";
import { toolNamed } from "./core.ts";
import { RunHalted } from "./failures.ts";
import { InvocationEnded } from "./handles.ts";
import { storeResult } from "./results.ts";
import type { Step } from "./step.ts";
import type { ToolResult } from "./tool.ts";
import { attempt, type Job, openCall, refine } from "./tool-call.ts";

/** Enough for any sensible reply, without running out of descriptors on a senseless one. */
const MAX_CALLS_AT_ONCE = 16;

/** Made once, because an abort without a reason captures a stack trace each time. */
const SETTLED = new InvocationEnded();

/** Runs the open calls of one reply: neighbouring reads together, changes in order. */
export async function runCalls(step: Step, rows: [CallRow, ...CallRow[]]): Promise<void> {
  const { blocks } = step.core.entries.get<StoredReply>(rows[0].entry);
  const jobs = rows.map((row): Job => {
    const block = blocks[row.block] as CallBlock;
    return { row, block, tool: toolNamed(step.core, step.agent, block.name) };
  });
  for (const group of inGroups(jobs)) {
    if (group[0]?.tool?.effect === "store") await settleInOrder(step, group);
    else await settleAtOnce(step, group);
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
  const ready = new Map<number, ToolResult>();

  for (const [index, block] of blocks.slice(0, MAX_CALLS_AT_ONCE).entries()) {
    if (block.type !== "call") continue;
    const tool = toolNamed(core, agent, block.name);
    if (!tool?.instant) break;
    const job = { row: { agent: agent.id, entry: 0, block: index, maxTokens: null, intent: null }, block, tool };
    void tryUnstored({ ...step, signal: over.signal }, job, over).then((result) => result && ready.set(index, result));
  }

  return () => {
    over.abort(SETTLED);
    return step.signal.aborted ? new Map() : ready;
  };
}

/** The result of a call that succeeds without a commit of its own, and so without asking anyone. */
async function tryUnstored(step: Step, job: Job, settled: AbortController): Promise<ToolResult | undefined> {
  const unstored = { ...step, save: () => Promise.reject(SETTLED) };
  const call = openCall(unstored, job, settled);
  try {
    const result = await attempt(unstored, job, call);
    return (result.status ?? "ok") === "ok" ? await refine(step, result, call) : undefined;
  } catch {
    return undefined;
  }
}

function inGroups(jobs: Job[]): Job[][] {
  const groups: Job[][] = [];
  for (const job of jobs) {
    const last = groups.at(-1);
    const effect = job.tool?.effect ?? "change";
    if (last && last.length < MAX_CALLS_AT_ONCE && effect !== "change" && effect === last[0]?.tool?.effect)
      last.push(job);
    else groups.push([job]);
  }
  return groups;
}

async function settleAtOnce(step: Step, jobs: Job[]): Promise<void> {
  if (step.signal.aborted) return;
  // Every call must have let go before the step ends, even if one of them cannot be stored.
  const outcomes = await Promise.allSettled(jobs.map((job) => settle(step, job)));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

/** One commit serves all before the first that fails or has to ask. From there they run one by one. */
async function settleInOrder(step: Step, jobs: Job[]): Promise<void> {
  if (step.signal.aborted) return;
  const settled = new AbortController();
  const results = await Promise.all(jobs.map((job) => tryUnstored(step, job, settled)));
  const storeLeading = () => {
    for (const [index, { row }] of jobs.entries()) {
      const result = results[index];
      if (!result || step.signal.aborted) return jobs.slice(index);
      storeResult(step.core, row, result);
    }
    return [];
  };
  const rest = await step.save(storeLeading).finally(() => settled.abort(SETTLED));
  for (const job of rest) await settleAtOnce(step, [job]);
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
