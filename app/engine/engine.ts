import { setMaxListeners } from "node:events";
import { setImmediate as nextTick } from "node:timers/promises";
import { pause } from "../clock.ts";
import { ParlorError } from "../contract/errors.ts";
import type { InputRow } from "../store/inputs.ts";
import { isOpen } from "../store/runs.ts";
import { isStorageError } from "../store/storage-error.ts";
import { createActivities } from "./activity.ts";
import type { Core } from "./core.ts";
import { createHooks } from "./hooks.ts";
import { createLoops } from "./loop.ts";
import { outcomeOf } from "./outcomes.ts";
import { leaveRuns, resumeRuns } from "./recovery.ts";
import { beginStopping } from "./runs.ts";
import { createWatchers } from "./watchers.ts";

/** How often work that a full disk has stopped looks for room. No system announces it. */
const DISK_RETRY_MS = 2_000;

export type Engine = ReturnType<typeof createEngine>;

/** Sets the rows in motion: everything here is about loops and waiting, and `core` holds the state. */
export function createEngine(parts: Omit<Core, "features" | "activities" | "wake" | "interrupt" | "until">) {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const watchers = createWatchers();
  let recovered = false;
  /** Aborted when the disk turns out to be full, so that callers hear of it instead of waiting for room. */
  let jammed = new AbortController();
  const core: Core = {
    ...parts,
    features: createHooks(),
    activities: createActivities(parts.events),
    until: watchers.until,
    interrupt: (agent) => loops.interrupt(agent),
    wake(agent) {
      if (recovered) loops.ensure(agent);
      watchers.notify(agent);
    },
  };
  const loops = createLoops(core, save, closing.signal);

  /** Work stands still on a full disk with its results in hand, and goes on by itself when there is room. */
  async function save<Result>(change: () => Result): Promise<Result> {
    for (;;) {
      try {
        const result = await core.store.commit(change);
        core.problems.set("storage", null);
        return result;
      } catch (error) {
        if (!isStorageError(error) || closing.signal.aborted) throw error;
        core.problems.set("storage", error.message);
        jammed.abort(error);
        jammed = new AbortController();
        await pause(core.clock, DISK_RETRY_MS, closing.signal);
      }
    }
  }

  return {
    core,
    save,

    /** Resolves once the runs are under way, or have found the disk full: the window must open to say so. */
    async resume() {
      const resumed = save(() => {
        core.store.afterCommit(() => {
          recovered = true;
        });
        resumeRuns(core);
      });
      await Promise.race([resumed, nextTick()]);
    },

    /** Resolves when the run that took this input has ended. */
    outcome(input: number, signal: AbortSignal) {
      return watchers.until(
        core.inputs.get(input)?.agent ?? "",
        () => outcomeOf(core, input),
        AbortSignal.any([signal, jammed.signal, closing.signal]),
      );
    },

    /** Resolves when the run is over and its processes are gone, with the inputs that were taken back. */
    async stop(agent: string): Promise<InputRow[]> {
      const run = core.runs.latest(agent);
      let withdrawn: InputRow[];
      try {
        withdrawn = core.store.transaction(() => beginStopping(core, agent));
      } catch (error) {
        // A full disk must not keep a command running. The Stop itself is stored once there is room.
        if (isOpen(run)) loops.suspend(agent, () => save(() => beginStopping(core, agent)));
        throw error;
      }
      const ended = () => core.runs.get(run?.id ?? null)?.state !== "stopping" || undefined;
      await watchers.until(agent, ended, AbortSignal.any([jammed.signal, closing.signal]));
      return withdrawn;
    },

    /** Lets go of requests and processes. Open runs stay open, and resume at the next start. */
    async close() {
      closing.abort(new ParlorError("disconnected", "Parlor is closing."));
      await loops.drain();
      await save(() => leaveRuns(core)).catch((error) => core.log("The last save failed.", error));
    },
  };
}
