import type { Invocation } from "../engine/handles.ts";
import { isOpen } from "../store/runs.ts";
import type { ScoopContext } from "./context.ts";
import { describeReports, EXCERPT_CHARS, excerpt, headline } from "./report-text.ts";
import { takeKept } from "./reports.ts";
import { handleOf, type ScoopRow } from "./scoop-rows.ts";
import type { ScoopWait } from "./wait-rows.ts";

export function isWorking({ core, requests }: ScoopContext, scoop: string): boolean {
  return requests.open(scoop).length > 0 || isOpen(core.runs.latest(scoop));
}

/** Has the scoops' results come as one lick, once all are done or the deadline passes. */
export function beginWait(
  context: ScoopContext,
  agent: string,
  by: Pick<Invocation, "cause" | "chain">,
  scoops: ScoopRow[],
  deadline: number | null,
) {
  const { requests, outbox } = context;
  const ids = scoops.map(({ id }) => id);
  const wait = context.waits.insert({ agent, scoops: ids, deadline, cause: by.cause, chain: by.chain, quiet: 0 });
  // A quick scoop may have finished since it was asked. Its answer belongs with the others.
  for (const report of ids.flatMap((id) => requests.unread(id, agent))) {
    if (report.status === "failed" || !report.lick) continue;
    outbox.withdraw(report.lick, "Its report joined a wait.");
    requests.update(report.id, { kept: 1, lick: null });
  }
  endWaitIfDue(context, wait);
}

export function endWaitIfDue(context: ScoopContext, wait: ScoopWait): void {
  const isLate = wait.deadline !== null && wait.deadline <= context.core.clock.now();
  if (!isLate && wait.scoops.some((id) => isWorking(context, id))) return;

  const scoops = wait.scoops.flatMap((id) => context.scoops.get(id) ?? []);
  const unfinished = scoops.filter(({ id }) => isWorking(context, id)).map(({ id }) => handleOf(id));
  const done = `${scoops.length - unfinished.length} of ${scoops.length} scoops finished`;
  const failed = scoops.filter(({ id }) => context.core.runs.latest(id)?.state === "failed").length;
  const { agent, cause, chain, quiet } = wait;
  context.waits.delete(wait.id);
  context.channels.wait.raise({
    agent,
    cause,
    chain,
    quiet: quiet === 1,
    source: `wait-${wait.id}`,
    title: failed > 0 ? `${done}, ${failed} failed` : done,
    data: wait,
    line: unfinished.length > 0 ? `The wait timed out: ${done}. Still working: ${unfinished.join(", ")}.` : `${done}.`,
    body: scoops.flatMap((scoop) => resultsOf(context, scoop, wait)).join("\n\n"),
    severity: unfinished.length > 0 ? "warn" : undefined,
  });
}

function resultsOf(context: ScoopContext, scoop: ScoopRow, { agent, cause }: ScoopWait): string[] {
  const results = describeReports(context, scoop, takeKept(context, scoop.id, agent, cause));
  // An older answer must not pass for that of the request still open.
  if (isWorking(context, scoop.id)) return [...results, headline(scoop, "unfinished")];
  if (results.length > 0) return results;
  const latest = context.requests.latest(scoop.id);
  if (!latest) return [`${headline(scoop, "idle")}\nIt has been given no request.`];
  const wasTold = latest.asker === agent;
  const text = excerpt(context, latest, wasTold ? EXCERPT_CHARS.notify : EXCERPT_CHARS.asked);
  return [`${headline(scoop, latest.status)}${wasTold ? " (already reported)" : ""}\n${text}`];
}

/** Keeps one timer, for the nearest deadline. */
export function watchDeadlines(context: ScoopContext) {
  const { clock, store, log } = context.core;
  let cancel = () => {};

  function rearm(): void {
    cancel();
    const nearest = Math.min(...context.waits.all().map(({ deadline }) => deadline ?? Infinity));
    if (nearest < Infinity) cancel = clock.after(nearest - clock.now(), expire);
  }

  function expire(): void {
    const ended = store.commit(() => {
      for (const wait of context.waits.all()) endWaitIfDue(context, wait);
    });
    ended.then(rearm, (error) => log("A wait for scoops could not time out.", error));
  }

  return { rearm, close: () => cancel() };
}
