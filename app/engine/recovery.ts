import { getAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { crashLoop } from "./failures.ts";
import { storeDraft } from "./replies.ts";
import { endRun } from "./runs.ts";
import { pauseWork, resumeWork } from "./work-time.ts";

/** A run that takes the host down with it must not do so at every start for ever. */
const MAX_RESUMES = 5;

/** At start-up: keeps what a dead host had streamed, and wakes every agent that it left working. */
export function resumeRuns(core: Core): void {
  for (const run of core.runs.open()) {
    pauseWork(core, run.agent, lastStoredAt(core, run.agent));
    resumeWork(core, run.agent);
    storeDraft(core, run, core.agents.savedDraft(run.agent), run.state === "stopping" ? "stopped" : "interrupted");
    // A run that waits for a person is not failing to get further.
    const resumes = core.waits.parking(run.agent).length > 0 ? 0 : run.resumes + 1;
    core.runs.update(run.id, { resumes });
    if (resumes > MAX_RESUMES) endRun(core, run, crashLoop(MAX_RESUMES));
    else for (const onResumed of core.features.all("onResumed")) onResumed(run);
    core.store.afterCommit(() => core.wake(run.agent));
  }
}

/** Nothing says when a host died, but it lived until then. This start may already have added a notice or two. */
function lastStoredAt(core: Core, agent: string): number {
  const newest = core.entries.walkBack(getAgent(core, agent).head, { limit: 8 }).find(({ kind }) => kind !== "notice");
  return newest ? core.entries.get(newest.id).at : 0;
}

/** At a clean exit, which shows that no open run is what brings the host down. */
export function leaveRuns(core: Core): void {
  for (const run of core.runs.open()) {
    core.runs.update(run.id, { resumes: 0 });
    pauseWork(core, run.agent);
  }
}
