import type { EndBody, Failure } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import type { InputRow } from "../store/inputs.ts";
import { isOpen, type RunRow } from "../store/runs.ts";
import { freshActivity } from "./activity.ts";
import { getAgent, updateAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { announceQueue, deliverable, markWithdrawn, place, placeSteers } from "./queue.ts";
import { closeOpenCalls } from "./results.ts";
import { returnToComposer } from "./returned.ts";
import { append } from "./transcript.ts";
import { denyParked } from "./waits.ts";
import { workedUntil } from "./work-time.ts";

export type Ending =
  | { outcome: "done" | "stopped" }
  /** `needsUser`: whatever is queued would fail the same way, so it is held. */
  | { outcome: "failed"; failure: Failure; needsUser: boolean };

/** Starts a run, if the agent is idle and an input would wake it. `justSent` has not had to wait. */
export function startNextRun(core: Core, agentId: string, justSent?: InputRow): void {
  const agent = getAgent(core, agentId);
  if (agent.held || agent.archived || isOpen(core.runs.get(agent.run))) return;
  const queued = deliverable(core, agentId);
  const input = queued.find(({ wakes }) => wakes);
  if (!input) return;
  const run = core.runs.insert(agent, input, core.clock.now());
  announceStart(core, run);
  for (const quiet of queued.slice(0, queued.indexOf(input))) place(core, run, quiet);
  const followsUp = input.delivery === "follow-up" && input.id !== justSent?.id;
  place(core, run, input, followsUp ? "follow-up" : undefined);
  // It released what had been held, and belongs with that.
  if (justSent?.sender === "user" && justSent.id !== input.id) placeSteers(core, run, justSent);
}

/** Retry: the last run goes on from where it failed or was stopped. */
export function reopenRun(core: Core, agent: string): RunRow {
  const run = core.runs.latest(agent);
  const { name } = getAgent(core, agent);
  if (isOpen(run)) throw new ParlorError("refused", `${name} is still working, so there is nothing to retry.`);
  if (!run || run.state === "done") throw new ParlorError("refused", `${name} has no failed or stopped run to retry.`);
  for (const onReopened of core.features.all("onReopened")) onReopened(run);
  const fresh = { state: "running", workingSince: core.clock.now(), rounds: 0, resumes: 0, failure: null } as const;
  core.runs.update(run.id, fresh);
  core.agents.update(agent, { held: 0 });
  announceQueue(core, agent);
  announceStart(core, { ...run, ...fresh });
  return run;
}

function announceStart(core: Core, run: RunRow): void {
  updateAgent(core, run.agent, { run: run.id });
  core.events.toChat(run.agent, () => ({ type: "activity", activity: freshActivity(run) }));
  core.store.afterCommit(() => core.wake(run.agent));
}

/** The first half of Stop. The run's own loop ends it, once its request and tools have let go. Returns the user's queued messages. */
export function beginStopping(core: Core, agent: string): InputRow[] {
  interruptRun(core, agent);
  const queued = core.inputs.queued(agent);
  for (const input of queued) {
    if (input.survivesStop) core.inputs.update(input.id, { wakes: 0 });
    else markWithdrawn(core, input);
  }
  for (const onStop of core.features.all("onStop")) onStop(agent);
  announceQueue(core, agent);
  const fromUser = queued.filter(({ sender }) => sender === "user");
  returnToComposer(core, agent, fromUser);
  return fromUser;
}

/** Stops the open run, and leaves what is queued. */
export function interruptRun(core: Core, agent: string): void {
  const run = core.runs.get(getAgent(core, agent).run);
  if (run?.state === "running") core.runs.update(run.id, { state: "stopping" });
  core.store.afterCommit(() => {
    core.interrupt(agent);
    core.wake(agent);
  });
  denyParked(core, agent, { by: "stop" });
}

/** Ends a run, leaving no call without a result, and starts the next if an input is queued. */
export function endRun(core: Core, run: RunRow, ending: Ending): void {
  // A Stop that came first wins over a failure, which may well be its own doing.
  const stopped = core.runs.get(run.id)?.state === "stopping";
  const outcome: EndBody["outcome"] = stopped ? "stopped" : ending.outcome;
  const failed = !stopped && ending.outcome === "failed" ? ending : undefined;

  closeOpenCalls(core, run.agent);
  const latest = core.runs.get(run.id) as RunRow;
  const end: EndBody = {
    kind: "end",
    outcome,
    failure: failed?.failure,
    workedMs: workedUntil(latest, core.clock.now()),
    cost: core.usage.ofRun(run.id),
    steps: latest.steps,
    filesChanged: 0,
  };
  for (const tally of core.features.all("tally")) Object.assign(end, tally(latest));
  append(core, run.agent, end);
  const failure = failed ? JSON.stringify(failed.failure) : null;
  core.runs.update(run.id, { state: outcome, failure, workedMs: end.workedMs, workingSince: null });
  core.store.afterCommit(() => core.activities.end(run.agent));
  core.events.toChat(run.agent, () => ({ type: "activity", activity: null }));

  if (failed?.needsUser) core.agents.update(run.agent, { held: 1 });
  for (const onRunEnded of core.features.all("onRunEnded")) onRunEnded(core.runs.get(run.id) as RunRow);
  startNextRun(core, run.agent);
  announceQueue(core, run.agent);
  updateAgent(core, run.agent);
  core.store.afterCommit(() => core.wake(run.agent));
}
