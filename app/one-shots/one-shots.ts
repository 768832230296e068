import { tmpdir } from "node:os";
import { setImmediate as nextTick } from "node:timers/promises";
import { ParlorError } from "../contract/errors.ts";
import type { Feature } from "../engine/core.ts";
import type { Engine } from "../engine/engine.ts";
import type { Environment } from "../home.ts";
import type { Policy } from "../policy/policy.ts";
import { handleOf } from "../scoops/scoop-rows.ts";
import type { Scoops } from "../scoops/scoops.ts";
import type { Desk } from "./desk.ts";
import { advance } from "./ending.ts";
import { oneShotRows } from "./one-shot-rows.ts";
import { askForJson } from "./schema.ts";
import { cancel, detach, untie } from "./ties.ts";

export type OneShots = ReturnType<typeof openOneShots>;

/** Scoops that answer one command and then end. Open it after the scoops, and resume it before the engine. */
export function openOneShots({ core, save }: Engine, { context, orders }: Scoops, policy: Policy, env: Environment) {
  const closing = new AbortController();
  const oneShots = oneShotRows(core.store);
  const desk: Desk = {
    ...context,
    orders,
    policy,
    oneShots,
    save,
    closing: closing.signal,
    answers: context.outbox.channel("bash", { survivesStop: true }),
    userTemp: env.TMPDIR || tmpdir(),
  };
  /** Each one-shot takes one step at a time. */
  const steps = new Map<string, Promise<void>>();

  function advanceSoon(id: string): void {
    core.store.afterCommit(() => {
      const step = (steps.get(id) ?? Promise.resolve())
        .then(() => (closing.signal.aborted ? undefined : advance(desk, id)))
        .catch((error) => closing.signal.aborted || core.log(`${id}: it could not be ended.`, error))
        .then(() => void (steps.get(id) === step && steps.delete(id)));
      steps.set(id, step);
    });
  }

  const isOneShot = (id: string) => oneShots.get(id)?.phase === "working";

  const feature: Feature = {
    sections({ id }) {
      const schema = oneShots.get(id)?.schema;
      return schema ? { answer: askForJson(schema) } : {};
    },

    onRunEnded({ agent }) {
      if (isOneShot(agent)) advanceSoon(agent);
      for (const row of oneShots.unsettledOf(agent)) {
        if (row.tie === "handed") oneShots.update(row.id, { tie: "settled" });
        if (row.tie === "kept") cancel(desk, row);
      }
    },

    onTimingOut(call) {
      const waitedFor = oneShots
        .unsettledOf(call.run.agent)
        .filter((row) => row.call === call.id && row.tie === "attached");
      for (const row of waitedFor) detach(desk, row);
      return waitedFor.map(
        ({ id }) => `The one-shot ${handleOf(id)} goes on, so do not start it again. A lick will bring its answer.`,
      );
    },

    background: {
      /** The scoops drop an agent's one-shots. It need not be woken to hear of that, and may itself be one. */
      stop(agent) {
        for (const { id } of oneShots.unsettledOf(agent)) oneShots.update(id, { quiet: 1 });
        if (isOneShot(agent)) advanceSoon(agent);
      },
      isRunning: (agent) => oneShots.get(agent)?.phase === "closing",
    },
  };
  core.features.add(feature);

  /** From now on a command that goes away has lost its host, and leaves its one-shot at work. */
  const letGo = () => closing.abort(new ParlorError("disconnected", "Parlor is closing."));

  return {
    desk,
    letGo,

    async resume(): Promise<void> {
      if (oneShots.unsettled().length === 0) return;
      const untied = save(() => {
        for (const row of oneShots.unsettled()) {
          untie(desk, row);
          advanceSoon(row.id);
        }
      });
      // On a full disk the window must still open.
      await Promise.race([untied, nextTick()]);
    },

    async close(): Promise<void> {
      letGo();
      await Promise.all(steps.values());
    },
  };
}
