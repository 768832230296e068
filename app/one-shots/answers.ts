import { setMaxListeners } from "node:events";
import type { ScoopAnswer } from "../contract/delegate.ts";
import { deadline } from "../deadline.ts";
import type { Invocation } from "../engine/handles.ts";
import { outcomeOf } from "../engine/outcomes.ts";
import { distinct } from "../scoops/report-text.ts";
import { takeKept } from "../scoops/reports.ts";
import { handleOf } from "../scoops/scoop-rows.ts";
import { isWorking } from "../scoops/waits.ts";
import { failureOf } from "../store/runs.ts";
import type { Desk } from "./desk.ts";
import { endingOf } from "./one-shot-rows.ts";
import { reportOf } from "./ties.ts";

const TAKEN = "`agent wait` printed it.";

export function isAtWork(desk: Desk, id: string): boolean {
  const oneShot = desk.oneShots.get(id);
  return oneShot ? oneShot.phase !== "ended" : isWorking(desk, id);
}

/** Returns when all are done, or at the timeout. */
export async function awaitAnswers(
  desk: Desk,
  by: Invocation,
  ids: string[],
  timeoutMs: number,
): Promise<ScoopAnswer[]> {
  const { core } = desk;
  const late = new Error("The wait timed out.");
  using limit = deadline(core.clock, timeoutMs, by.ended, late);
  setMaxListeners(0, limit.signal);
  try {
    await Promise.all(ids.map((id) => core.until(id, () => !isAtWork(desk, id) || undefined, limit.signal)));
  } catch (error) {
    if (error !== late) throw error;
  }
  return core.store.transaction(() =>
    ids.map((id) => {
      const answer = takeAnswer(desk, by, id);
      const reason = answer.status === "failed" ? failureOf(core.runs.latest(id))?.reason : undefined;
      return { handle: handleOf(id), ...answer, reason };
    }),
  );
}

function takeAnswer(desk: Desk, { agent, cause }: Invocation, id: string): Omit<ScoopAnswer, "handle"> {
  const { core, requests, oneShots } = desk;
  if (isAtWork(desk, id)) return { status: "unfinished", answer: "" };
  const oneShot = oneShots.get(id);
  if (oneShot) {
    if (oneShot.lick && oneShot.caller === agent) desk.outbox.withdraw(oneShot.lick, TAKEN);
    return reportOf(endingOf(oneShot));
  }

  const untold = agent === null ? [] : takeUntold(desk, id, agent, cause);
  const latest = requests.latest(id);
  if (!latest) {
    // The user's own chat with it makes no report.
    const [input] = core.inputs.placedIn(core.runs.latest(id)?.id ?? 0);
    const result = input && outcomeOf(core, input.id);
    return result ? reportOf(result) : { status: "idle", answer: "" };
  }
  const reports = distinct([...untold.filter((report) => report.id !== latest.id), latest]);
  return { status: latest.status, answer: reports.map(({ report }) => report).join("\n\n") };
}

/** What an agent reads in the command's output must not come to it again as a lick. */
function takeUntold(desk: Desk, scoop: string, agent: string, call: string | undefined) {
  const unread = desk.requests.unread(scoop, agent);
  for (const { lick } of unread) if (lick) desk.outbox.withdraw(lick, TAKEN);
  for (const { id } of unread) desk.requests.update(id, { lick: call });
  const isAwaited = desk.waits.on(scoop).some((wait) => wait.agent === agent);
  return [...unread, ...(isAwaited ? [] : takeKept(desk, scoop, agent, call))].sort((a, b) => a.id - b.id);
}
