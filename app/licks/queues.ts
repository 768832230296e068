import type { Delivery } from "../contract/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { submit } from "../engine/inbox.ts";
import { markWithdrawn } from "../engine/queue.ts";
import { startNextRun } from "../engine/runs.ts";
import { settleWait } from "../engine/waits.ts";
import { actionsOf, type ChannelRules } from "./event.ts";
import { lickBody, MAX_PATHS_SHOWN } from "./form.ts";
import type { LickRow, LickRows, Queue } from "./lick-rows.ts";
import { keepPaths } from "./merge.ts";

/** What one source hands a model between two of its replies. A longer backlog goes on in the next run. */
const BATCH = { licks: 25, bytes: 40_000 };

export interface Post {
  core: Core;
  rows: LickRows;
  rulesOf(channel: string): ChannelRules;
  /** Tells open windows, once the transaction is on disk. */
  announce(): void;
}

// A queue is the waiting licks of one (agent, channel, source). Only its head is in the agent's inbox.

export function submitHead({ core, rows, rulesOf }: Post, queue: Queue, delivery: Delivery = "steer"): void {
  const head = rows.head(queue);
  if (!head?.agent || head.input !== null) return;
  const rules = rulesOf(head.channel);
  const { cause, chain = { origin: `${head.channel}:${head.source}` } } = head.content;
  const input = submit(core, head.agent, {
    body: lickBody(head, actionsOf(rules)),
    delivery,
    sender: "lick",
    cause,
    chain,
    quiet: head.quiet === 1 && delivery === "steer",
    survivesStop: rules.survivesStop,
  });
  rows.update(head.id, { input: input.id, content: keepPaths(head.content, MAX_PATHS_SHOWN) });
}

/** A head that Stop held must not keep a later event from waking the agent. */
export function wakeHead({ core, rows }: Post, queue: Queue): void {
  const head = rows.head(queue);
  if (!head?.agent || head.input === null) return;
  core.inputs.update(head.input, { wakes: 1 });
  rows.update(head.id, { quiet: 0 });
  startNextRun(core, head.agent);
}

/** Ends the question of a lick that will not be decided after all. */
export function abandonDecision({ core }: Post, { wait }: LickRow): void {
  if (wait && core.waits.get(wait)?.answer === null) settleWait(core, wait, { allowed: false, by: "expiry" });
}

/** Takes a waiting lick out of its queue, and out of the inbox if it is the head. */
export function takeOut(post: Post, lick: LickRow, note: string): void {
  const { core, rows } = post;
  rows.update(lick.id, { fate: "withdrawn", note, content: keepPaths(lick.content, MAX_PATHS_SHOWN) });
  const input = lick.input === null ? undefined : core.inputs.get(lick.input);
  if (input?.state === "queued") markWithdrawn(core, input);
  abandonDecision(post, lick);
  post.announce();
}

function holdWaiting({ core, rows, announce }: Post, agent: string): void {
  rows.hold(agent);
  for (const { id, body } of core.inputs.queued(agent)) if (body.kind === "lick") core.inputs.update(id, { wakes: 0 });
  announce();
}

/** Moves each queue along as the engine places and withdraws its head. */
export function followInbox(post: Post): Feature {
  const { core, rows } = post;
  return {
    onPlaced({ body, run }, entry) {
      const lick = body.kind === "lick" ? rows.named(body.lick.id) : undefined;
      if (!lick) return;
      rows.update(lick.id, { fate: "ran", entry });
      const { reply, base } = core.runs.get(run) ?? {};
      const handed = rows.placedSince(lick, reply ?? base ?? 0);
      submitHead(post, lick, handed.licks < BATCH.licks && handed.bytes < BATCH.bytes ? "steer" : "follow-up");
      post.announce();
    },

    onWithdrawn({ body }) {
      const lick = body.kind === "lick" ? rows.named(body.lick.id) : undefined;
      if (lick?.fate !== "waiting") return;
      takeOut(post, lick, "Stopped first.");
      if (post.rulesOf(lick.channel).survivesStop) return submitHead(post, lick);
      for (let next = rows.head(lick); next; next = rows.head(lick)) takeOut(post, next, "Stopped first.");
    },

    onStop: (agent) => holdWaiting(post, agent),
  };
}
