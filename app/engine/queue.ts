import type { Delivery, QueuedInput } from "../contract/agents.ts";
import { unsealed } from "../contract/enclosures.ts";
import type { InputRow } from "../store/inputs.ts";
import type { RunRow } from "../store/runs.ts";
import { getAgent, updateAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { append } from "./transcript.ts";

/** The user's own queued messages. */
export function describeQueue(core: Core, agent: string): QueuedInput[] {
  const held = getAgent(core, agent).held === 1;
  return core.inputs
    .queued(agent)
    .filter(({ sender }) => sender === "user")
    .map(({ id, body, delivery }) => ({ id, ...unsealed(body), delivery, held }));
}

export function announceQueue(core: Core, agent: string): void {
  core.events.toChat(agent, () => ({ type: "queue", queue: describeQueue(core, agent) }));
  if (getAgent(core, agent).held) updateAgent(core, agent);
}

/** What is queued, less whatever a feature holds back. */
export function deliverable(core: Core, agent: string): InputRow[] {
  return core.inputs.queued(agent).filter((input) => !core.features.some((feature) => feature.holdsBack?.(input)));
}

export function queuedSteers(core: Core, agent: string): InputRow[] {
  return deliverable(core, agent).filter(({ delivery }) => delivery === "steer");
}

/** Moves an input from the queue into the conversation. `delivery` marks a message that had to wait. */
export function place(core: Core, run: RunRow, input: InputRow, delivery?: Delivery): void {
  const { id, body, root, origin, wakes } = input;
  core.inputs.update(id, { state: "placed", run: run.id });
  if (wakes) core.runs.update(run.id, { root, origin });
  const entry = append(core, run.agent, body.kind === "user" ? { ...body, delivery } : body);
  for (const feature of core.features) feature.onPlaced?.({ ...input, state: "placed", run: run.id }, entry.id);
}

export function placeSteers(core: Core, run: RunRow): void {
  // What is sent after a Stop belongs to the next run.
  if (core.runs.get(run.id)?.state !== "running") return;
  for (const input of queuedSteers(core, run.agent)) place(core, run, input, "steer");
  announceQueue(core, run.agent);
}

export function markWithdrawn(core: Core, input: InputRow): void {
  core.inputs.update(input.id, { state: "withdrawn" });
  for (const feature of core.features) feature.onWithdrawn?.(input);
}
