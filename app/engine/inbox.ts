import type { Delivery } from "../contract/agents.ts";
import { ParlorError } from "../contract/errors.ts";
import { MAX_QUEUED_INPUTS } from "../contract/limits.ts";
import type { InputRow } from "../store/inputs.ts";
import { isOpen } from "../store/runs.ts";
import type { Core } from "./core.ts";
import { announceQueue } from "./queue.ts";
import { startNextRun } from "./runs.ts";

export interface Submission {
  text: string;
  delivery: Delivery;
  /** Submitting the same one again, even after a crash, gives back the first input. */
  requestId?: string;
}

/** Queues an input, and starts a run if the agent is idle. */
export function submit(core: Core, agent: string, { delivery, requestId, ...submission }: Submission): InputRow {
  const text = submission.text.toWellFormed();
  if (text.trim() === "") throw new ParlorError("invalid", "The message is empty.");

  const first = requestId === undefined ? undefined : core.inputs.withRequestId(requestId);
  if (first?.text === text) return first;
  if (first) throw new ParlorError("refused", `The request id ${requestId} was already used for another message.`);

  const busy = isOpen(core.runs.latest(agent));
  if (busy && core.inputs.waiting(agent).length >= MAX_QUEUED_INPUTS) {
    throw new ParlorError("refused", `${MAX_QUEUED_INPUTS} messages are already queued: take one back, or wait.`);
  }

  const input = core.inputs.insert({ agent, text, delivery, requestId: requestId ?? null, at: core.clock.now() });
  core.inputs.moveAll(agent, "held", "queued");
  if (!busy) startNextRun(core, agent, input);
  announceQueue(core, agent);
  return input;
}

/** Takes back an input that the model has not seen. */
export function withdraw(core: Core, id: number): InputRow {
  const input = core.inputs.get(id);
  if (!input) throw new ParlorError("not-found", "That message no longer exists.");
  if (input.state === "placed") throw new ParlorError("refused", "That message was already delivered.");
  if (input.state === "withdrawn") throw new ParlorError("refused", "That message was already taken back.");
  core.inputs.update(id, { state: "withdrawn" });
  announceQueue(core, input.agent);
  core.store.afterCommit(() => core.wake(input.agent));
  return input;
}
