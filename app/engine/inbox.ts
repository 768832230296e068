import { isDeepStrictEqual } from "node:util";
import type { Delivery } from "../contract/agents.ts";
import { identityOf, isAttachment, isEmpty, type Message, outline } from "../contract/enclosures.ts";
import type { InputBody } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import { MAX_QUEUED_INPUTS } from "../contract/limits.ts";
import type { InputRow, Root } from "../store/inputs.ts";
import { isOpen } from "../store/runs.ts";
import type { Core } from "./core.ts";
import { announceQueue, describeQueue, markWithdrawn } from "./queue.ts";
import { startNextRun } from "./runs.ts";
import { denyParked } from "./waits.ts";

export interface Submission {
  body: InputBody;
  delivery: Delivery;
  /** Submitting the same one again, even after a crash, gives back the first input. */
  requestId?: string;
  /** Default: `user`. */
  sender?: string;
  cause?: string;
  /** The chain that it continues. With only an origin it begins one; by default, one of the user's. */
  chain?: Root | Pick<Root, "origin">;
  /** It joins the next run, and starts none. */
  quiet?: boolean;
  survivesStop?: boolean;
}

/** Queues an input, and starts a run if the agent is idle. */
export function submit(core: Core, agent: string, submission: Submission): InputRow {
  const { delivery, requestId = null, sender = "user", cause = null, chain } = submission;
  const body = { ...submission.body, text: submission.body.text.toWellFormed() };
  if (isEmpty(body)) throw new ParlorError("invalid", "The message is empty.");

  const first = submittedBefore(core, submission.requestId, body);
  if (first) return first;

  if (sender === "user") hearUser(core, agent, outline(body), delivery);
  const input = core.inputs.insert({
    agent,
    body,
    delivery,
    requestId,
    sender,
    cause,
    at: core.clock.now(),
    root: null,
    origin: "user",
    ...chain,
    wakes: submission.quiet ? 0 : 1,
    survivesStop: submission.survivesStop ? 1 : 0,
  });
  startNextRun(core, agent, input);
  announceQueue(core, agent);
  core.store.afterCommit(() => core.wake(agent));
  return input;
}

/** The input that a request id already stands for. It is refused for any other message. */
export function submittedBefore(core: Core, requestId: string | undefined, message: Message): InputRow | undefined {
  const first = requestId === undefined ? undefined : core.inputs.withRequestId(requestId);
  const gist = ({ text, enclosures = [] }: Message) => [
    text.toWellFormed(),
    ...enclosures.filter(isAttachment).map(identityOf),
  ];
  if (!first || isDeepStrictEqual(gist(first.body), gist(message))) return first;
  throw new ParlorError("refused", `The request id ${requestId} was already used for another message.`);
}

/** A message from the user releases what was held, and answers "no, this instead" to whatever is parked. */
function hearUser(core: Core, agent: string, text: string, delivery: Delivery): void {
  if (isOpen(core.runs.latest(agent)) && describeQueue(core, agent).length >= MAX_QUEUED_INPUTS) {
    throw new ParlorError("refused", `${MAX_QUEUED_INPUTS} messages are already queued: take one back, or wait.`);
  }
  core.agents.update(agent, { held: 0 });
  if (delivery === "steer") denyParked(core, agent, { by: "message", text });
}

/** Takes back an input that the model has not seen. */
export function withdraw(core: Core, id: number): InputRow {
  const input = core.inputs.get(id);
  if (!input) throw new ParlorError("not-found", "That message no longer exists.");
  if (input.state === "placed") throw new ParlorError("refused", "That message was already delivered.");
  if (input.state === "withdrawn") throw new ParlorError("refused", "That message was already taken back.");
  markWithdrawn(core, input);
  announceQueue(core, input.agent);
  core.store.afterCommit(() => core.wake(input.agent));
  return input;
}
