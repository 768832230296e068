import { unlessAborted } from "../deadline.ts";
import { activeBranch } from "../engine/active-branch.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { RunHalted, windowTooSmall } from "../engine/failures.ts";
import { tokensOf } from "../engine/size.ts";
import type { Step } from "../engine/step.ts";
import { learnWindow, windowOf } from "../engine/window.ts";
import type { Compactor } from "./compactor.ts";

/** A summary is begun this far through the room, so that it is usually ready before the limit is reached. */
const EARLY_SHARE = 0.8;
/** With less than this beside the system prompt, a conversation would be compacted at every round. */
const MIN_ROOM_TOKENS = 1_500;

/** Keeps every request inside the model's window. */
export function windowGuard(core: Core, compactor: Compactor): Feature {
  const sizeOf = (agent: string) => core.entries.tokensAt(getAgent(core, agent).head);

  /** Waits for a compaction and lands it. False if none could make the request smaller. */
  async function compactNow({ run, live, signal }: Step, limit: number): Promise<boolean> {
    // The first may be one that was begun for a branch since rewound.
    for (let attempt = 0; attempt < 2; attempt++) {
      const written = compactor.start(run.agent, limit);
      if (!written) return false;
      live.update({ waitsFor: "summary" });
      // Stop must not wait for the summariser, and neither must quitting.
      await unlessAborted(signal, written).finally(() => live.update({ waitsFor: null }));
      if (await compactor.land(run.agent, "between rounds")) return true;
    }
    return false;
  }

  return {
    async beforeRound(step, model) {
      const { agent } = step.run;
      await compactor.land(agent, "between rounds");
      const window = windowOf(core, model);
      const size = sizeOf(agent);
      if (size < window.limit * EARLY_SHARE || (size < window.limit && compactor.isWriting(agent))) return;

      const [context] = activeBranch(core, getAgent(core, agent).head).contexts;
      const fixed = context ? tokensOf(context) : 0;
      const limit = Math.min(window.usable, Math.max(window.limit, fixed + MIN_ROOM_TOKENS));
      if (fixed >= window.usable) throw new RunHalted(windowTooSmall(model, window.size, fixed));
      if (size < fixed + (limit - fixed) * EARLY_SHARE) return;
      if (size < limit) return void compactor.start(agent, limit);
      // One that was begun early may have been overtaken by the rounds since.
      if ((await compactNow(step, limit)) && sizeOf(agent) >= limit) await compactNow(step, limit);
    },

    async mendRequest(step, model, { kind, contextWindow }) {
      if (kind !== "overflow") return false;
      if (contextWindow) await step.save(() => learnWindow(core, model, contextWindow));
      if (core.settings().compact.at === 0) return false;
      return compactNow(step, Math.min(windowOf(core, model).limit, sizeOf(step.run.agent)));
    },

    onRunEnded({ agent }) {
      core.store.afterCommit(() => {
        compactor.land(agent, "if idle").catch((error) => core.log("A summary could not land.", error));
      });
    },

    onStop: compactor.cancel,
  };
}
