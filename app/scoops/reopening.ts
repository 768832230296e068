import { type LickRow, lickId, lickRows } from "../licks/lick-rows.ts";
import type { RunRow } from "../store/runs.ts";
import type { ScoopContext } from "./context.ts";
import { headline } from "./report-text.ts";
import type { ScoopRow } from "./scoop-rows.ts";
import type { ScoopWait } from "./wait-rows.ts";

const OPEN = { status: null, report: null, answeredIn: null, quiet: 0, kept: 0, lick: null } as const;
const WENT_ON = "Its scoop was continued.";

/**
 * A run that failed or was stopped may be retried. Its requests are then open again, and get another report. An asker
 * that has yet to read of the failure must not act on it, or it would hand out the same work twice.
 */
export function reopenRequests(context: ScoopContext, scoop: ScoopRow, run: RunRow): void {
  const { core, requests } = context;
  const reopened = core.inputs.placedIn(run.id).flatMap(({ id }) => requests.get(id) ?? []);
  for (const asker of new Set(reopened.flatMap(({ asker }) => asker ?? []))) resumeWaits(context, scoop, asker);
  for (const name of new Set(reopened.flatMap(({ lick }) => lick ?? []))) {
    const lick = lickRows(core.store).named(name);
    if (lick) takeBack(context, scoop, lick);
  }
  for (const { id } of reopened) requests.update(id, OPEN);
}

/** A wait that the failure ended goes on, unless its results have been delivered. */
function resumeWaits({ core, outbox, requests, waits }: ScoopContext, scoop: ScoopRow, asker: string): void {
  for (const { id, channel, quiet, content } of lickRows(core.store).waitingFor(asker)) {
    const wait = channel === "scoop-wait" ? (content.data as ScoopWait | undefined) : undefined;
    if (!wait?.cause || !wait.scoops.includes(scoop.id)) continue;
    outbox.withdraw(lickId(id), WENT_ON);
    for (const report of requests.carriedBy([wait.cause])) requests.update(report.id, { kept: 1, lick: null });
    waits.insert({ ...wait, quiet });
  }
}

function takeBack({ core, outbox, channels }: ScoopContext, scoop: ScoopRow, lick: LickRow): void {
  const { id, agent, entry, content } = lick;
  outbox.withdraw(lickId(id), WENT_ON);
  if (agent === null || entry === null) return;
  // It is in the conversation, but what stopped the scoop may have stopped its asker before the model saw it.
  const asking = core.runs.latest(agent);
  if (!asking || asking.id !== core.entries.get(entry).run || (asking.reply ?? 0) > entry) return;
  channels.notify.raise({
    agent,
    source: scoop.id,
    chain: content.chain,
    cause: content.cause,
    quiet: true,
    title: `${scoop.name} continued`,
    line: headline(scoop, "continued"),
    body: "It is at work on the same request, and will report again.",
  });
}
