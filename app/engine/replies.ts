import type { DraftBlock } from "../contract/agents.ts";
import type { Reply } from "../providers/types.ts";
import type { StoredReply } from "../store/entries.ts";
import type { RunRow } from "../store/runs.ts";
import type { Core } from "./core.ts";
import { cutShort, refused, unfinished } from "./failures.ts";
import { queuedSteers } from "./queue.ts";
import { closeOpenCalls, storeResult } from "./results.ts";
import { roomForRound } from "./round-results.ts";
import { type Ending, endRun } from "./runs.ts";
import type { ModelReply } from "./send.ts";
import type { ToolResult } from "./tool.ts";
import { append, showsSomething } from "./transcript.ts";

const CUT_CALL =
  "Not run: your reply reached the output limit, so none of its calls ran. Send them again, fewer or smaller; write a large file in parts.";

const MARKS: Partial<Record<Reply["stop"], StoredReply["incomplete"]>> = {
  length: "length",
  overflow: "length",
  refusal: "refused",
  unfinished: "interrupted",
};

/** Stores a whole reply with all that follows from it: its calls, the results that are in, and perhaps the run's end. */
export function storeReply(
  core: Core,
  run: RunRow,
  model: string,
  reply: ModelReply,
  earlyResults: Map<number, ToolResult>,
  mayRecut: boolean,
): void {
  const incomplete = MARKS[reply.stop];
  const keepsCalls = incomplete === undefined || incomplete === "length";
  const blocks = keepsCalls ? reply.blocks : reply.blocks.filter(({ type }) => type !== "call");
  const hasCalls = blocks.some(({ type }) => type === "call");
  const resultTokens = hasCalls ? roomForRound(core, run.agent, model) : undefined;
  const counted = reply.usage?.input ? reply.usage.input + reply.usage.output : undefined;
  const entry = storeBlocks(core, run, { kind: "assistant", model, blocks, incomplete, resultTokens }, counted);

  const maxTokens = entry && resultTokens ? core.entries.tokensAt(entry) + resultTokens : null;
  const calls = blocks.flatMap(({ type }, block) =>
    entry && type === "call" ? { agent: run.agent, entry, block, maxTokens, intent: null } : [],
  );
  for (const call of calls) {
    const result = earlyResults.get(call.block);
    if (result) storeResult(core, call, result);
    else core.calls.insert(call);
  }
  core.runs.update(run.id, { rounds: run.rounds + 1, steps: run.steps + calls.length, resumes: 0 });
  if (incomplete) closeOpenCalls(core, run.agent, { status: "error", text: CUT_CALL });

  const ending = reply.ending ?? endingOf(reply, hasCalls, mayRecut);
  if (!ending || (ending.outcome === "done" && queuedSteers(core, run.agent).some(({ wakes }) => wakes))) return;
  if (!entry && ending.outcome === "done") {
    append(core, run.agent, { kind: "notice", text: "The model ended its turn without a reply." });
  }
  endRun(core, run, ending);
}

function endingOf({ stop, stopDetail }: Reply, hasCalls: boolean, mayRecut: boolean): Ending | undefined {
  switch (stop) {
    case "refusal":
      return refused(stopDetail);
    case "unfinished":
      return unfinished(stopDetail);
    // The window guard makes room before the next request.
    case "overflow":
      return mayRecut ? undefined : cutShort();
    case "length":
      return hasCalls && mayRecut ? undefined : cutShort();
    case "paused":
      return undefined;
    default:
      return hasCalls ? undefined : { outcome: "done" };
  }
}

/** Keeps the text of a reply that never finished. Calls that were still being written are dropped. */
export function storeDraft(core: Core, run: RunRow, draft: DraftBlock[], incomplete: "stopped" | "interrupted"): void {
  const blocks = draft.flatMap(({ type, text }) => (type === "call" ? [] : { type, text: text.toWellFormed() }));
  storeBlocks(core, run, { kind: "assistant", model: core.agents.get(run.agent)?.model ?? "", blocks, incomplete });
}

/** Replaces the draft with an entry, unless that would be an empty bubble. */
function storeBlocks(core: Core, run: RunRow, reply: StoredReply, tokens?: number): number | undefined {
  const live = core.activities.of(run);
  core.agents.saveDraft(run.agent, null);
  if (!showsSomething(reply.blocks)) {
    core.store.afterCommit(() => live.discardDraft());
    return undefined;
  }
  core.store.afterCommit(() => live.clearDraft());
  const { id } = append(core, run.agent, reply, { tokens });
  if (reply.incomplete !== "interrupted") core.runs.update(run.id, { reply: id });
  return id;
}
