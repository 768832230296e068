import type { Core } from "../engine/core.ts";
import { counted } from "../tools/text-size.ts";
import type { Participant } from "./participant.ts";

/** The channels whose events come from outside, and would not come again by themselves. */
const OUTSIDE = ["cron", "fswatch", "webhook"];

/** The agent's `held` flag keeps its licks waiting, and the log keeps those it has read. This says so. */
export function heldLicks(core: Core): Participant<null> {
  const licks = (inputs: ReturnType<Core["inputs"]["queued"]>) =>
    inputs.flatMap(({ body }) => (body.kind === "lick" ? body.lick : []));

  const plan: Participant["plan"] = ({ agent, runs }) => {
    const waiting = licks(core.inputs.queued(agent.id)).length;
    const read = licks(runs.flatMap(core.inputs.placedIn)).filter(({ channel }) => OUTSIDE.includes(channel)).length;
    return [
      ...(waiting > 0 ? [`${counted(waiting, "lick")} will wait for your next message.`] : []),
      ...(read > 0 ? [`${counted(read, "lick")} can be replayed from the log.`] : []),
    ];
  };

  return { name: "licks", plan, apply: (turns) => ({ said: plan(turns), taken: null }), undo: () => [] };
}
