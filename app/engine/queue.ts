import type { Delivery, QueuedInput } from "../contract/agents.ts";
import type { InputRow } from "../store/inputs.ts";
import type { RunRow } from "../store/runs.ts";
import type { Core } from "./core.ts";
import { append } from "./transcript.ts";

export function describeQueue(core: Core, agent: string): QueuedInput[] {
  return core.inputs
    .waiting(agent)
    .map(({ id, text, delivery, state }) => ({ id, text, delivery, held: state === "held" }));
}

export function announceQueue(core: Core, agent: string): void {
  core.events.toChat(agent, () => ({ type: "queue", queue: describeQueue(core, agent) }));
}

export function queuedSteers(core: Core, agent: string): InputRow[] {
  return core.inputs.waiting(agent).filter((input) => input.state === "queued" && input.delivery === "steer");
}

/** Moves an input from the queue into the conversation. */
export function place(core: Core, run: RunRow, input: InputRow, delivery?: Delivery): void {
  core.inputs.update(input.id, { state: "placed", run: run.id });
  append(core, run.agent, { kind: "user", text: input.text, delivery });
}

export function placeSteers(core: Core, run: RunRow): void {
  // What is sent after a Stop belongs to the next run.
  if (core.runs.get(run.id)?.state !== "running") return;
  for (const input of queuedSteers(core, run.agent)) place(core, run, input, "steer");
  announceQueue(core, run.agent);
}
