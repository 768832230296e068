import { rmSync } from "node:fs";
import type { Lick } from "../contract/licks.ts";
import { lickId, lickRows } from "../licks/lick-rows.ts";
import type { Turns } from "../rewind/participant.ts";
import type { InputRow } from "../store/inputs.ts";
import type { Counter } from "./counter.ts";
import { fileReport, reportPath } from "./folder.ts";
import { passOn } from "./reports.ts";
import type { Report, RequestRow } from "./request-rows.ts";
import type { ScoopWait } from "./wait-rows.ts";
import { endWaitIfDue } from "./waits.ts";

/** What a rewind did to requests, reports and waits. */
export interface Ledger {
  /** As they were. */
  requests: RequestRow[];
  waits: ScoopWait[];
  withdrawn: string[];
  raised: string[];
}

const RETRACTED = "The user rewound the scoop's work on this request, so any earlier report of it no longer holds.";

/** No request's row stands behind a wait's results. */
const isWaitResult = ({ channel }: Pick<Lick, "channel">) => channel === "scoop-wait";

/** Do this before stopping anything, so that no stop is reported and no wait ends. */
export function cancelRequests(counter: Counter, { agent, calls }: Turns, cancelled: InputRow[]): Ledger {
  const { core, home, outbox } = counter;
  const waits = counter.waits.all().filter(({ cause }) => calls.has(cause ?? ""));
  for (const { id } of waits) counter.waits.delete(id);

  const requests = cancelled.flatMap(({ id }) => counter.requests.get(id) ?? []);
  for (const request of requests) {
    counter.requests.delete(request.id);
    core.store.afterCommit(() => rmSync(reportPath(home, request), { force: true }));
  }

  const withdrawn = lickRows(core.store)
    .waitingFor(agent.id)
    .filter((lick) => (lick.channel === "scoop-notify" || isWaitResult(lick)) && calls.has(lick.content.cause ?? ""))
    .map(({ id }) => lickId(id));
  for (const id of withdrawn) outbox.withdraw(id, "Its request was rewound.");
  return { requests, waits, withdrawn, raised: [] };
}

/** Tells again what only the dropped turns had been told, and what their mutes and waits held back. */
export function tellAgain(counter: Counter, { agent, runs, calls }: Turns, ledger: Ledger, unmuted: string[]): void {
  const { core, requests, scoops } = counter;
  const placed = runs.flatMap(core.inputs.placedIn);
  const read = placed.flatMap(({ body, cause }) => (body.kind === "lick" && !calls.has(cause ?? "") ? body.lick : []));
  ledger.raised.push(...read.filter(isWaitResult).flatMap(({ id }) => counter.outbox.repeat(id) ?? []));

  const consumed = requests.carriedBy([...read.map(({ id }) => id), ...calls]);
  // In a scoop's own chat, the dropped turns may have answered someone.
  const retracted = placed.flatMap(({ id }) => requests.get(id) ?? []);
  const released = [...new Set([...unmuted, ...ledger.waits.flatMap((wait) => wait.scoops)])];
  const due = [...consumed, ...retracted, ...released.flatMap((scoop) => requests.kept(scoop, agent.id))];
  ledger.requests.push(...due);

  for (const request of retracted) retract(counter, request, ledger);
  for (const { id, asker } of due) requests.update(id, { kept: asker === null ? 0 : 1, lick: null });
  for (const { scoop, asker } of due) {
    const row = scoops.get(scoop);
    if (row && asker) passOn(counter, row, asker);
  }
}

function retract(counter: Counter, request: RequestRow, ledger: Ledger): void {
  const { lick } = request;
  if (lick && lickRows(counter.core.store).named(lick)?.fate === "waiting" && !ledger.withdrawn.includes(lick)) {
    counter.outbox.withdraw(lick, "Its work was rewound.");
    ledger.withdrawn.push(lick);
  }
  const change = { status: "stopped", report: RETRACTED, quiet: 1, filed: 0 } as const;
  counter.requests.update(request.id, change);
  fileReport(counter, { ...request, ...change });
}

/** For Undo, once the scoops are at work again. */
export function restoreLedger(counter: Counter, { requests, waits, withdrawn, raised }: Ledger): void {
  const since = requests.flatMap(({ id, lick }) => {
    const now = counter.requests.get(id)?.lick;
    return now && now !== lick ? now : [];
  });
  for (const id of [...raised, ...since]) counter.outbox.withdraw(id, "The rewind was undone.");

  for (const id of withdrawn) counter.outbox.reinstate(id);
  for (const request of requests) {
    if (!counter.core.inputs.get(request.id)) continue;
    counter.requests.insert(request);
    counter.requests.update(request.id, request);
    if (request.status !== null) fileReport(counter, request as Report);
  }
  for (const wait of waits) endWaitIfDue(counter, counter.waits.insert(wait));
}
