import type { Invocation } from "../engine/handles.ts";
import { isOpen } from "../store/runs.ts";
import type { Counter } from "./counter.ts";
import { describeReports, EXCERPT_CHARS, excerpt, headline } from "./report-text.ts";
import { takeKept } from "./reports.ts";
import { handleOf, type ScoopRow } from "./scoop-rows.ts";
import type { ScoopWait } from "./wait-rows.ts";

export function isWorking({ core, requests }: Counter, scoop: string): boolean {
  return requests.open(scoop).length > 0 || isOpen(core.runs.latest(scoop));
}

/** Has the scoops' results come as one lick, once all are done or the deadline passes. */
export function beginWait(
  counter: Counter,
  agent: string,
  by: Pick<Invocation, "cause" | "chain">,
  scoops: ScoopRow[],
  deadline: number | null,
) {
  const { requests, outbox } = counter;
  const ids = scoops.map(({ id }) => id);
  const wait = counter.waits.insert({ agent, scoops: ids, deadline, cause: by.cause, chain: by.chain, quiet: 0 });
  // A quick scoop may have finished since it was asked. Its answer belongs with the others.
  for (const report of ids.flatMap((id) => requests.unread(id, agent))) {
    if (report.status === "failed" || !report.lick) continue;
    outbox.withdraw(report.lick, "Its report joined a wait.");
    requests.update(report.id, { kept: 1, lick: null });
  }
  endWaitIfDue(counter, wait);
}

export function endWaitIfDue(counter: Counter, wait: ScoopWait): void {
  const isLate = wait.deadline !== null && wait.deadline <= counter.core.clock.now();
  if (!isLate && wait.scoops.some((id) => isWorking(counter, id))) return;

  const scoops = wait.scoops.flatMap((id) => counter.scoops.get(id) ?? []);
  const unfinished = scoops.filter(({ id }) => isWorking(counter, id)).map(({ id }) => handleOf(id));
  const done = `${scoops.length - unfinished.length} of ${scoops.length} scoops finished`;
  const { agent, cause, chain, quiet } = wait;
  counter.waits.delete(wait.id);
  counter.channels.wait.raise({
    ...{ agent, cause, chain, quiet: quiet === 1, source: `wait-${wait.id}` },
    title: done,
    line: unfinished.length > 0 ? `The wait timed out: ${done}. Still working: ${unfinished.join(", ")}.` : `${done}.`,
    body: scoops.flatMap((scoop) => resultsOf(counter, scoop, wait)).join("\n\n"),
    severity: unfinished.length > 0 ? "warn" : undefined,
  });
}

function resultsOf(counter: Counter, scoop: ScoopRow, { agent, cause }: ScoopWait): string[] {
  const results = describeReports(counter, scoop, takeKept(counter, scoop.id, agent, cause));
  // An older answer must not pass for that of the request still open.
  if (isWorking(counter, scoop.id)) return [...results, headline(scoop, "unfinished")];
  if (results.length > 0) return results;
  const latest = counter.requests.latest(scoop.id);
  if (!latest) return [`${headline(scoop, "idle")}\nIt has been given no request.`];
  const wasTold = latest.asker === agent;
  const text = excerpt(counter, latest, wasTold ? EXCERPT_CHARS.notify : EXCERPT_CHARS.asked);
  return [`${headline(scoop, latest.status)}${wasTold ? " (already reported)" : ""}\n${text}`];
}

/** A timer's longest delay. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** Keeps one timer, for the nearest deadline. */
export function watchDeadlines(counter: Counter) {
  const { clock, store, log } = counter.core;
  let cancel = () => {};

  function rearm(): void {
    cancel();
    const nearest = Math.min(...counter.waits.all().map(({ deadline }) => deadline ?? Infinity));
    if (nearest < Infinity) cancel = clock.after(Math.min(MAX_DELAY_MS, Math.max(0, nearest - clock.now())), expire);
  }

  function expire(): void {
    const ended = store.commit(() => {
      for (const wait of counter.waits.all()) endWaitIfDue(counter, wait);
    });
    ended.then(rearm, (error) => log("A wait for scoops could not time out.", error));
  }

  return { rearm, close: () => cancel() };
}
