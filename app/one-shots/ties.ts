import type { RunResult } from "../contract/calls.ts";
import type { OneShotEnding } from "../contract/delegate.ts";
import type { ReportStatus } from "../contract/scoops.ts";
import { dropScoop } from "../scoops/life.ts";
import { EXCERPT_CHARS } from "../scoops/report-text.ts";
import { handleOf } from "../scoops/scoop-rows.ts";
import type { RunRow } from "../store/runs.ts";
import type { Desk } from "./desk.ts";
import { endingOf, type OneShotRow } from "./one-shot-rows.ts";

// A one-shot's answer leaves by one way only, and its `tie` changes in the same transaction.

/** It goes on without its command. */
export function detach(desk: Desk, { id, tie }: OneShotRow): void {
  if (tie !== "attached") return;
  desk.oneShots.update(id, { tie: "detached" });
  deliver(desk, id);
  desk.core.store.afterCommit(() => desk.core.wake(id));
}

/** Its command or its call went away, and nobody wants the answer. */
export function cancel(desk: Desk, { id, tie, caller }: OneShotRow): void {
  if (tie !== "attached" && tie !== "kept") return;
  desk.oneShots.update(id, { tie: "cancelled" });
  const scoop = desk.scoops.get(id);
  if (scoop?.state === "live") dropScoop(desk, { agent: caller }, scoop);
  deliver(desk, id);
}

/** Gives the waiting command its answer. */
export function handOver({ core, oneShots }: Desk, row: OneShotRow): OneShotEnding {
  const isInCall = row.caller !== null && core.calls.isOpen(row.caller, row.call ?? undefined);
  oneShots.update(row.id, { tie: isInCall ? "handed" : "settled" });
  return endingOf(row);
}

/** At start-up no command is left, and what one printed is lost unless its call's result was stored. */
export function untie(desk: Desk, row: OneShotRow): void {
  const isLost = row.caller !== null && desk.core.calls.isOpen(row.caller, row.call ?? undefined);
  if (row.tie === "handed") desk.oneShots.update(row.id, { tie: isLost ? "detached" : "settled" });
  if (row.tie === "attached") desk.oneShots.update(row.id, { tie: "detached" });
  deliver(desk, row.id);
}

/** Settles a one-shot that has ended with no command waiting for it. */
export function deliver({ core, oneShots, scoops, answers }: Desk, id: string): void {
  const row = oneShots.get(id);
  if (row?.phase !== "ended" || (row.tie !== "detached" && row.tie !== "cancelled")) return;
  oneShots.update(id, { tie: "settled" });
  const { caller } = row;
  if (row.tie === "cancelled" || caller === null || scoops.get(id)?.state === "gone") return;
  // A dropped caller's licks would go to its cone, which a one-shot never wakes.
  if (core.agents.get(caller)?.archived !== 0) return;

  const ending = endingOf(row);
  const { status, answer } = reportOf(ending);
  const { root, origin } = core.runs.get(row.firstRun) as RunRow;
  const handle = handleOf(id);
  const cut = `${answer.slice(0, EXCERPT_CHARS.asked).toWellFormed()}\n[Cut here: \`agent wait ${handle}\` prints all of it.]`;
  const shown = answer.length > EXCERPT_CHARS.asked ? cut : answer;
  const lick = answers.raise({
    agent: caller,
    source: id,
    cause: row.call ?? undefined,
    chain: { root, origin },
    quiet: row.quiet === 1,
    title: `agent ${handle} ${status}`,
    line: `[agent ${handle} ${status}]`,
    shown: "",
    body: ending.transcript ? `${shown}\n\nTranscript: ${ending.transcript}` : shown,
    severity: status === "failed" ? "error" : undefined,
  });
  oneShots.update(id, { lick: lick.id });
}

export function reportOf({ outcome, answer, failure }: RunResult): { status: ReportStatus; answer: string } {
  if (outcome === "done") return { status: "completed", answer };
  if (!failure) return { status: "stopped", answer: "Stopped before it finished." };
  return { status: "failed", answer: [failure.message, failure.detail].filter(Boolean).join("\n") };
}
