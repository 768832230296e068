import type { Delivery, QueuedInput } from "../contract/agents.ts";
import { unsealed } from "../contract/enclosures.ts";
import type { InputRow } from "../store/inputs.ts";
import type { RunRow } from "../store/runs.ts";
import { getAgent, updateAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { sum, tokensOf } from "./size.ts";
import { append } from "./transcript.ts";
import { roomForResults, windowOf } from "./window.ts";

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
  return core.inputs
    .queued(agent)
    .filter((input) => !core.features.all("holdsBack").some((holdsBack) => holdsBack(input)));
}

export function queuedSteers(core: Core, agent: string): InputRow[] {
  return deliverable(core, agent).filter(({ delivery }) => delivery === "steer");
}

/**
 * The steers for the next request. Together they get as much room as a round's results, and the first goes whatever
 * its size. The rest wait a round, since a compaction would otherwise take them before the model had read them.
 */
export function dueSteers(core: Core, run: RunRow): InputRow[] {
  const steers = queuedSteers(core, run.agent);
  if (steers.length === 0) return steers;
  const { head, model } = getAgent(core, run.agent);
  const room = (model === null ? undefined : roomForResults(windowOf(core, model))) ?? Infinity;
  const unread = core.entries.walkBack(head, { after: run.reply ?? run.base ?? 0 });
  let tokens = sum(unread, ({ kind, estimate }) => (kind === "user" || kind === "lick" ? estimate : 0));
  for (const [index, { body }] of steers.entries()) {
    const isFirst = tokens === 0;
    tokens += tokensOf(body);
    if (tokens > room && !isFirst) return steers.slice(0, index);
  }
  return steers;
}

/** Moves an input from the queue into the conversation. `delivery` marks a message that had to wait. */
export function place(core: Core, run: RunRow, input: InputRow, delivery?: Delivery): void {
  const { id, body, root, origin, wakes } = input;
  core.inputs.update(id, { state: "placed", run: run.id });
  if (wakes) core.runs.update(run.id, { root, origin });
  const entry = append(core, run.agent, body.kind === "user" ? { ...body, delivery } : body);
  for (const onPlaced of core.features.all("onPlaced")) onPlaced({ ...input, state: "placed", run: run.id }, entry.id);
}

/** `justSent` found the agent idle, so it steers nothing. */
export function placeSteers(core: Core, run: RunRow, justSent?: InputRow): void {
  // What is sent after a Stop belongs to the next run.
  if (core.runs.get(run.id)?.state !== "running") return;
  for (const input of dueSteers(core, run)) place(core, run, input, input.id === justSent?.id ? undefined : "steer");
  announceQueue(core, run.agent);
}

export function markWithdrawn(core: Core, input: InputRow): void {
  core.inputs.update(input.id, { state: "withdrawn" });
  for (const onWithdrawn of core.features.all("onWithdrawn")) onWithdrawn(input);
}
