import { isOpen, type RunRow } from "../store/runs.ts";
import { getAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { RunHalted, unexpected } from "./failures.ts";
import { dueSteers, placeSteers } from "./queue.ts";
import { createRequester } from "./requester.ts";
import { endRun } from "./runs.ts";
import type { Step } from "./step.ts";
import { runCalls } from "./tool-runner.ts";

interface Loop {
  interruption: AbortController;
  /** No step is taken until this resolves. */
  suspension?: Promise<unknown>;
  done: Promise<void>;
}

/** One loop for each busy agent, taking its steps one at a time. An idle agent has none, and costs nothing. */
export function createLoops(core: Core, save: Step["save"], closing: AbortSignal) {
  const loops = new Map<string, Loop>();

  function openRun(agent: string): RunRow | undefined {
    const run = closing.aborted ? undefined : core.runs.latest(agent);
    return isOpen(run) ? run : undefined;
  }

  async function drive(agent: string, loop: Loop) {
    const request = createRequester();
    try {
      for (let run = openRun(agent); run; run = openRun(agent)) {
        const { suspension } = loop;
        if (suspension) {
          loop.suspension = undefined;
          await suspension;
          continue;
        }
        if (loop.interruption.signal.aborted) loop.interruption = new AbortController();
        const { signal } = loop.interruption;
        const step = { core, save, closing, signal, run, agent: getAgent(core, agent), live: core.activities.of(run) };
        await takeStep(step, request).catch((error) => failStep(step, error));
      }
    } catch (error) {
      core.log(`${agent}: its run could not be ended, and is left for the next start.`, error);
    }
    // In the same tick as the last look at the rows, so that no wake-up can fall between the two.
    loops.delete(agent);
  }

  return {
    ensure(agent: string) {
      if (loops.has(agent) || !openRun(agent)) return;
      const loop = { interruption: new AbortController(), done: Promise.resolve() };
      loops.set(agent, loop);
      // Not at once: the commit that woke it may have more events to send first.
      loop.done = loop.done.then(() => drive(agent, loop));
    },

    /** Cuts short whatever the agent's current step is waiting for. */
    interrupt: (agent: string) => loops.get(agent)?.interruption.abort(),

    /** As `interrupt`, for when the rows do not yet say why: the next step waits until `store` has made them. */
    suspend(agent: string, store: () => Promise<unknown>) {
      const suspension = store().catch(() => {});
      const loop = loops.get(agent);
      if (loop) loop.suspension = suspension;
      loop?.interruption.abort();
    },

    /** Call once `closing` has aborted. */
    async drain() {
      for (const { interruption } of loops.values()) interruption.abort();
      await Promise.all([...loops.values()].map(({ done }) => done));
    },
  };
}

/** Decides from the rows alone, which is why a start after a crash needs no path of its own. */
async function takeStep(step: Step, request: (step: Step) => Promise<void>): Promise<void> {
  const { core, run, save } = step;
  const [call, ...more] = core.calls.open(run.agent);
  if (call) return runCalls(step, [call, ...more]);
  if (run.state === "stopping") return save(() => endRun(core, run, { outcome: "stopped" }));
  if (dueSteers(core, run).length > 0) return save(() => placeSteers(core, run));
  for (const insteadOfRound of core.features.all("insteadOfRound")) {
    const taken = insteadOfRound(step);
    if (taken) return void (await taken);
  }
  return request(step);
}

async function failStep({ core, run, save, signal }: Step, error: unknown): Promise<void> {
  // What Stop or quitting cut short has not failed: the rows say what comes next.
  if (signal.aborted) return;
  if (error instanceof RunHalted) return save(() => endRun(core, run, error.ending));
  core.log(`${run.agent}: a step failed.`, error);
  await save(() => endRun(core, run, unexpected(error)));
}
