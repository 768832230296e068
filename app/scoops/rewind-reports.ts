import { rmSync } from "node:fs";
import type { Lick } from "../contract/licks.ts";
import { lickId, lickRows } from "../licks/lick-rows.ts";
import type { Turns } from "../rewind/participant.ts";
import type { InputRow } from "../store/inputs.ts";
import type { ScoopContext } from "./context.ts";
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
export function cancelRequests(context: ScoopContext, { agent, calls }: Turns, cancelled: InputRow[]): Ledger {
  const { core, home, outbox } = context;
  const waits = context.waits.all().filter(({ cause }) => calls.has(cause ?? ""));
  for (const { id } of waits) context.waits.delete(id);

  const requests = cancelled.flatMap(({ id }) => context.requests.get(id) ?? []);
  for (const request of requests) {
    context.requests.delete(request.id);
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
export function tellAgain(
  context: ScoopContext,
  { agent, runs, calls }: Turns,
  ledger: Ledger,
  unmuted: string[],
): void {
  const { core, requests, scoops } = context;
  const placed = runs.flatMap(core.inputs.placedIn);
  const read = placed.flatMap(({ body, cause }) => (body.kind === "lick" && !calls.has(cause ?? "") ? body.lick : []));
  ledger.raised.push(...read.filter(isWaitResult).flatMap(({ id }) => context.outbox.repeat(id) ?? []));

  const consumed = requests.carriedBy([...read.map(({ id }) => id), ...calls]);
  // In a scoop's own chat, the dropped turns may have answered someone.
  const retracted = placed.flatMap(({ id }) => requests.get(id) ?? []);
  const released = [...new Set([...unmuted, ...ledger.waits.flatMap((wait) => wait.scoops)])];
  const due = [...consumed, ...retracted, ...released.flatMap((scoop) => requests.kept(scoop, agent.id))];
  ledger.requests.push(...due);

  for (const request of retracted) retract(context, request, ledger);
  for (const { id, asker } of due) requests.update(id, { kept: asker === null ? 0 : 1, lick: null });
  for (const { scoop, asker } of due) {
    const row = scoops.get(scoop);
    if (row && asker) passOn(context, row, asker);
  }
}

function retract(context: ScoopContext, request: RequestRow, ledger: Ledger): void {
  const { lick } = request;
  if (lick && lickRows(context.core.store).named(lick)?.fate === "waiting" && !ledger.withdrawn.includes(lick)) {
    context.outbox.withdraw(lick, "Its work was rewound.");
    ledger.withdrawn.push(lick);
  }
  const change = { status: "stopped", report: RETRACTED, quiet: 1, filed: 0 } as const;
  context.requests.update(request.id, change);
  fileReport(context, { ...request, ...change });
}

/** For Undo, once the scoops are at work again. */
export function restoreLedger(context: ScoopContext, { requests, waits, withdrawn, raised }: Ledger): void {
  const since = requests.flatMap(({ id, lick }) => {
    const now = context.requests.get(id)?.lick;
    return now && now !== lick ? now : [];
  });
  for (const id of [...raised, ...since]) context.outbox.withdraw(id, "The rewind was undone.");

  for (const id of withdrawn) context.outbox.reinstate(id);
  for (const request of requests) {
    if (!context.core.inputs.get(request.id)) continue;
    context.requests.insert(request);
    context.requests.update(request.id, request);
    if (request.status !== null) fileReport(context, request as Report);
  }
  for (const wait of waits) endWaitIfDue(context, context.waits.insert(wait));
}
