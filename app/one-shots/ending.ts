import type { RunResult } from "../contract/calls.ts";
import type { OneShotEnding } from "../contract/delegate.ts";
import { ParlorError } from "../contract/errors.ts";
import { submit } from "../engine/inbox.ts";
import { outcomeOf } from "../engine/outcomes.ts";
import { ownFolder } from "../scoops/folder.ts";
import { dropScoop } from "../scoops/life.ts";
import { isOpen, type RunRow } from "../store/runs.ts";
import { removeTree } from "../tools/remove-tree.ts";
import type { Desk } from "./desk.ts";
import { endingOf, type OneShotRow } from "./one-shot-rows.ts";
import { askForRepair, judge } from "./schema.ts";
import { deliver } from "./ties.ts";
import { leaveTranscript } from "./transcript.ts";

/** A model that has missed the schema three times will hardly meet it a fourth. */
const MAX_REPAIRS = 2;

/** Takes a one-shot as far towards its end as its rows allow, which is also all that a start after a crash does. */
export async function advance(desk: Desk, id: string): Promise<void> {
  const working = desk.oneShots.get(id);
  if (working?.phase === "working") await conclude(desk, working);
  const closing = desk.oneShots.get(id);
  if (closing?.phase === "closing") await putAway(desk, closing);
}

/** Its last run, unless more work is to come. */
function finalRun({ core, scoops, oneShots }: Desk, id: string): RunRow | undefined {
  const run = core.runs.latest(id);
  if (isOpen(run)) return undefined;
  const awaitsAnswers = oneShots.unsettledOf(id).some(({ tie, quiet }) => tie === "detached" && !quiet);
  return awaitsAnswers && run?.state === "done" && scoops.get(id)?.state === "live" ? undefined : run;
}

async function conclude(desk: Desk, row: OneShotRow): Promise<void> {
  const { core, scoops, oneShots } = desk;
  const run = finalRun(desk, row.id);
  if (!run) return;
  const { result, problem } = await resultOf(desk, row, run);

  await desk.save(() => {
    const scoop = scoops.get(row.id);
    if (!scoop || finalRun(desk, row.id)?.id !== run.id) return;
    if (problem !== undefined && row.repairs < MAX_REPAIRS && scoop.state === "live") {
      oneShots.update(row.id, { repairs: row.repairs + 1 });
      const body = { kind: "user", text: askForRepair(problem), from: { agent: null, name: "Parlor" } } as const;
      const chain = { root: run.root, origin: run.origin };
      submit(core, row.id, { body, delivery: "follow-up", sender: "schema", cause: row.call ?? undefined, chain });
      return;
    }
    const ending: OneShotEnding = { ...result, usage: oneShots.spend(row) };
    oneShots.update(row.id, { phase: "closing", ending: JSON.stringify(ending) });
    if (scoop.state === "live") dropScoop(desk, { agent: row.caller }, scoop);
  });
}

/** `problem` is what another reply might mend. */
async function resultOf(desk: Desk, row: OneShotRow, run: RunRow): Promise<{ result: RunResult; problem?: string }> {
  const [input] = desk.core.inputs.placedIn(run.id);
  const result: RunResult = (input && outcomeOf(desk.core, input.id)) ?? { outcome: "stopped", answer: "" };
  if (row.schema === null) return { result };
  // Half of a JSON text is no answer.
  if (result.outcome !== "done") return { result: { ...result, answer: "" } };
  try {
    const verdict = await judge(desk, row.schema, result.answer);
    if ("json" in verdict) return { result: { outcome: "done", answer: verdict.json } };
    const message = `The answer still did not fit the schema after ${row.repairs} repairs: ${verdict.problem}`;
    return { result: failed(message), problem: verdict.problem };
  } catch (error) {
    if (!(error instanceof ParlorError) || error.code !== "invalid") throw error;
    return { result: failed(error.message) };
  }
}

function failed(message: string): RunResult {
  return { outcome: "failed", answer: "", failure: { message, remedy: "retry" } };
}

async function putAway(desk: Desk, row: OneShotRow): Promise<void> {
  const { core, home, oneShots } = desk;
  const [transcript] = await Promise.all([
    leaveTranscript(desk, row),
    removeTree(ownFolder(home, row.id)).catch((error) =>
      core.log(`${row.id}: its folder could not be removed.`, error),
    ),
  ]);
  await desk.save(() => {
    oneShots.update(row.id, { phase: "ended", ending: JSON.stringify({ ...endingOf(row), transcript }) });
    deliver(desk, row.id);
    core.store.afterCommit(() => core.wake(row.id));
  });
}
