import { isOpen, type RunRow } from "../store/runs.ts";
import { startOf } from "./activity.ts";
import type { Core } from "./core.ts";

// A run's time counts only while it can work: not while it is parked on a person, has failed, or Parlor is closed.

export function workedUntil({ workedMs, workingSince }: RunRow, at: number): number {
  return workedMs + Math.max(0, at - (workingSince ?? at));
}

export function pauseWork(core: Core, agent: string, at = core.clock.now()): void {
  const run = core.runs.latest(agent);
  if (isOpen(run) && run.workingSince !== null)
    setTime(core, run, { workedMs: workedUntil(run, at), workingSince: null });
}

export function resumeWork(core: Core, agent: string): void {
  const run = core.runs.latest(agent);
  if (isOpen(run) && run.workingSince === null && core.waits.parking(agent).length === 0)
    setTime(core, run, { workedMs: run.workedMs, workingSince: core.clock.now() });
}

function setTime(core: Core, run: RunRow, time: Pick<RunRow, "workedMs" | "workingSince">): void {
  core.runs.update(run.id, time);
  core.store.afterCommit(() => core.activities.update(run.agent, { startedAt: startOf(time) }));
}
