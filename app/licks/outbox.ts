import { ParlorError } from "../contract/errors.ts";
import { updateAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { describeQueue } from "../engine/queue.ts";
import { startNextRun } from "../engine/runs.ts";
import { askAbout, decisions, OUTCOMES } from "./decisions.ts";
import { actionsOf, type ChannelRules, type LickEvent } from "./event.ts";
import { openEventLog } from "./event-log.ts";
import { MAX_PATHS_SHOWN } from "./form.ts";
import { type LickRow, lickId, lickRows } from "./lick-rows.ts";
import { keepPaths, merge } from "./merge.ts";
import { abandonDecision, followInbox, type Post, submitHead, takeOut, wakeHead } from "./queues.ts";

export type Outbox = ReturnType<typeof openOutbox>;
export type Channel = ReturnType<Outbox["channel"]>;

export interface Receipt {
  id: string;
  fate: LickRow["fate"];
}

/**
 * The one way in which events reach agents. Whatever changes rows expects to be inside a transaction, so a lick is
 * committed together with its cause, or not at all:
 *
 *     const reports = outbox.channel("scoop-notify", { survivesStop: true });
 *     reports.raise({ agent: cone, source: scoop, title, line, body, chain: { root, origin } });
 */
export function openOutbox(core: Core) {
  const rows = lickRows(core.store);
  const log = openEventLog(core, rows);
  const channels = new Map<string, ChannelRules>([[OUTCOMES, { survivesStop: true }]]);
  const post: Post = { core, rows, rulesOf: (channel) => channels.get(channel) ?? {}, announce: log.announce };
  let receiverOf = (agent: string) => agent;

  function record(channel: string, event: LickEvent, fate: LickRow["fate"], why: Partial<LickRow> = {}): LickRow {
    const { agent, source, eventId, quiet, ...whole } = event;
    const content = fate === "waiting" ? whole : keepPaths(whole, MAX_PATHS_SHOWN);
    const row = rows.insert({
      agent: core.agents.get(agent)?.id ?? null,
      channel,
      source,
      at: core.clock.now(),
      fate,
      content,
      quiet: quiet ? 1 : 0,
      note: null,
      mergedInto: null,
      ...why,
    });
    log.added(row);
    return row;
  }

  function enqueue(channel: string, event: LickEvent): LickRow {
    const queue = { ...event, channel };
    const rules = post.rulesOf(channel);
    const decidable = actionsOf(rules).length > 0;
    const tail = rows.tail(queue);
    const content = rules.merges && !decidable && tail?.input === null ? merge(tail.content, event) : undefined;
    if (tail && content) rows.update(tail.id, { content, quiet: event.quiet ? tail.quiet : 0 });
    const row =
      tail && content
        ? record(channel, event, "merged", { mergedInto: tail.id, note: `Merged into ${lickId(tail.id)}.` })
        : record(channel, event, "waiting");
    if (decidable) askAbout(post, row);
    if (!tail) submitHead(post, queue);
    else if (!event.quiet) wakeHead(post, queue);
    return row;
  }

  function accept(channel: string, event: LickEvent): LickRow {
    const queue = { ...event, channel };
    if (!core.agents.get(event.agent)) return record(channel, event, "refused", { note: "Its agent was deleted." });
    if (event.eventId !== undefined) {
      if (rows.hasReceipt(queue, event.eventId)) return record(channel, event, "repeat");
      rows.addReceipt(queue, event.eventId);
    }
    return enqueue(channel, event);
  }

  function raise(channel: string, event: LickEvent): Receipt {
    const { id, fate } = accept(channel, { ...event, agent: receiverOf(event.agent) });
    return { id: lickId(id), fate };
  }

  /** Held messages wait for their Retry. */
  function endHold(agent: string): void {
    if (describeQueue(core, agent).length > 0) return;
    core.agents.update(agent, { held: 0 });
    startNextRun(core, agent);
    updateAgent(core, agent);
  }

  const features: Feature[] = [followInbox(post), decisions(post, raise)];

  return {
    features,
    transaction: core.store.transaction,
    log,
    endHold,

    /** Register each channel at start-up, before the engine resumes. */
    channel(name: string, rules: ChannelRules) {
      channels.set(name, rules);
      return {
        raise: (event: LickEvent) => raise(name, event),
        /** Logs an event that was turned away. */
        refuse: (event: LickEvent, note: string) => void record(name, event, "refused", { note }),
        waiting: (agent: string, source: string) => rows.length({ agent, channel: name, source }),
        hasSeen: (source: string, eventId: string) => rows.hasReceipt({ agent: null, channel: name, source }, eventId),
      };
    },

    /** Takes back a lick if it is still waiting, and ends its decision if that is still open. */
    withdraw(id: string, note: string): void {
      const lick = rows.named(id);
      if (lick) abandonDecision(post, lick);
      if (lick?.fate !== "waiting") return;
      takeOut(post, lick, note);
      submitHead(post, lick);
    },

    /** Puts a withdrawn lick back as it was: same id, same chain, and as quiet. */
    reinstate(id: string): void {
      const lick = rows.named(id);
      if (lick?.fate !== "withdrawn") return;
      rows.update(lick.id, { fate: "waiting", note: null, input: null });
      submitHead(post, lick);
      log.announce();
    },

    /** The user sent this lick by hand, which ends a hold as a message would. */
    release({ id }: Receipt): { id: string } {
      const agent = rows.named(id)?.agent;
      if (agent && core.agents.get(agent)?.held) endHold(agent);
      return { id };
    },

    /** Raises a logged event again, as the beginning of a chain. `fallback` receives it if its agent is gone. */
    replay(id: string, fallback: string): Receipt {
      const lick = rows.named(id);
      if (!lick) throw new ParlorError("not-found", `${id} is not in the log. Run "parlor licks log" to see what is.`);
      if (!log.isReplayable(lick)) throw new ParlorError("refused", `${id} is still waiting, or cannot be replayed.`);
      const { cause, chain, ...content } = lick.content;
      return raise(lick.channel, { ...content, agent: lick.agent ?? fallback, source: lick.source });
    },

    /** Raises a logged event again in its own chain, for a rewind. Returns the new lick. */
    repeat(id: string): string | undefined {
      const lick = rows.named(id);
      if (!lick?.agent) return undefined;
      return raise(lick.channel, { ...lick.content, agent: lick.agent, source: lick.source, quiet: lick.quiet === 1 })
        .id;
    },

    /** Sets who receives an agent's licks: the agent itself, unless it has retired. */
    routeBy(receiver: (agent: string) => string): void {
      receiverOf = receiver;
    },

    /** Passes a retired agent's waiting licks to whoever receives them now. */
    handOver(agent: string): void {
      for (const lick of rows.waitingFor(agent)) {
        takeOut(post, lick, "Handed over.");
        raise(lick.channel, { ...lick.content, agent, source: lick.source, quiet: lick.quiet === 1 });
      }
    },
  };
}
