import { blockIndexOf, replyOf } from "../contract/entries.ts";
import type { Answer, CheckIn } from "../contract/pending.ts";
import { type Core, type Feature, isUnattended, toolNamed } from "../engine/core.ts";
import { submit } from "../engine/inbox.ts";
import { endRun } from "../engine/runs.ts";
import type { Call } from "../engine/tool.ts";
import { askForCall, settleWait } from "../engine/waits.ts";
import type { StoredReply } from "../store/entries.ts";
import { failureOf, isOpen, type RunRow } from "../store/runs.ts";
import { counted } from "../tools/text-size.ts";
import type { Ledger } from "./ledger.ts";
import { rootScopeId } from "./scopes.ts";

/** A root may take this many times the rounds of one run, which leaves room for a fan-out. */
const RUNS_PER_ROOT = 10;
const MAX_SAME_FAILURES = 5;

/** Asks whether to go on when work looks as if it is going in circles, whatever it costs. */
export function runawayChecks(core: Core, ledger: Ledger): Feature {
  /** By run: how often each call has failed since anything was last changed. */
  const failures = new Map<number, Map<string, { tool: string; times: number }>>();

  function concernOf(run: RunRow): Omit<CheckIn, "kind"> | undefined {
    const { maxRounds } = core.settings().limits;
    const stuck = [...(failures.get(run.id)?.values() ?? [])].find(({ times }) => times >= MAX_SAME_FAILURES);
    if (stuck)
      return { reason: "repeated-failure", summary: `The same ${stuck.tool} call has failed ${stuck.times} times.` };
    if (run.rounds >= maxRounds)
      return {
        reason: "max-rounds",
        summary: `This run has asked the model ${counted(run.rounds, "time")} without finishing.`,
      };
    const turns = ledger.unapprovedTurns(rootScopeId(run.root));
    if (turns < maxRounds * RUNS_PER_ROOT) return undefined;
    return { reason: "root-rounds", summary: `This task and all that it set going have asked a model ${turns} times.` };
  }

  function giveUp(run: RunRow, { reason, summary }: Omit<CheckIn, "kind">) {
    const message = `${summary} It was stopped, and can be continued if it is on the right track.`;
    endRun(core, run, { outcome: "failed", failure: { reason, message, remedy: "continue" }, needsUser: false });
  }

  function goOn(run: RunRow, reason: string | undefined) {
    failures.delete(run.id);
    if (reason === "max-rounds") core.runs.update(run.id, { rounds: 0 });
    if (reason === "root-rounds") ledger.approveTurns(rootScopeId(run.root));
  }

  /** Every agent under a root asks for itself, and one answer does for all. */
  function answerSiblings(root: number, { allowed }: Pick<Answer, "allowed">) {
    const next = core.waits
      .open()
      .find(
        ({ agent, question }) =>
          question.kind === "check-in" && question.reason === "root-rounds" && core.runs.latest(agent)?.root === root,
      );
    // Settling it comes back here for the one after.
    if (next) settleWait(core, next.id, { allowed, by: "user" });
  }

  function signatureOf({ id, tool }: Call): string {
    const block = core.entries.get<StoredReply>(replyOf(id)).blocks[blockIndexOf(id)];
    return `${tool} ${JSON.stringify(block?.type === "call" && block.input)}`;
  }

  return {
    insteadOfRound(step) {
      const { run, agent } = step;
      // With no call open, whatever parks the agent is a check-in from before a restart.
      const [asked] = core.waits.parking(agent.id);
      if (asked?.call) return askForCall(step, asked.call, asked.question);
      const concern = concernOf(run);
      if (!concern) return undefined;
      if (run.origin !== "user" || isUnattended(core, agent)) return step.save(() => giveUp(run, concern));
      return askForCall(step, `after-${agent.head}`, { kind: "check-in", ...concern });
    },

    onSettled({ agent, question }, { allowed, by, text }) {
      const run = core.runs.latest(agent);
      if (question.kind !== "check-in" || by === "stop" || !isOpen(run)) return;
      // Words, even with a no, say what to do instead.
      const goesOn = allowed || Boolean(text?.trim());
      if (goesOn) goOn(run, question.reason);
      else giveUp(run, question);
      if (question.reason === "root-rounds") answerSiblings(run.root, { allowed: goesOn });
      // A message that was typed in the composer is on its way already.
      if (by !== "message" && text?.trim()) submit(core, agent, { body: { kind: "user", text }, delivery: "steer" });
    },

    refineResult(result, call) {
      const counts = failures.get(call.run.id) ?? new Map();
      if (result.status === "error") {
        const signature = signatureOf(call);
        counts.set(signature, { tool: call.tool, times: (counts.get(signature)?.times ?? 0) + 1 });
        failures.set(call.run.id, counts);
      } else if (counts.size > 0) {
        // A test that fails between edits is work, not a loop.
        const changes = toolNamed(core, call.agent, call.tool)?.effect !== "read";
        if (changes) failures.delete(call.run.id);
        else counts.delete(signatureOf(call));
      }
      return result;
    },

    onReopened: (run) => goOn(run, failureOf(run)?.reason),
    onRunEnded: (run) => void failures.delete(run.id),
  };
}
