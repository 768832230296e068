import type { Core } from "../engine/core.ts";
import { announceQueue } from "../engine/queue.ts";
import { reopenRun, startNextRun } from "../engine/runs.ts";
import { tokensOf } from "../engine/size.ts";
import type { Step } from "../engine/step.ts";
import type { AgentRow } from "../store/agents.ts";
import type { InputRow } from "../store/inputs.ts";
import type { RunRow } from "../store/runs.ts";
import { failureOf } from "../store/runs.ts";
import type { Accounts } from "./accounts.ts";
import { judge, type Shortfall } from "./admission.ts";
import { nextMidnight } from "./local-day.ts";
import { shortfallInWords } from "./over-budget.ts";
import { askOf } from "./reservations.ts";
import { type Payer, scopesOf } from "./scopes.ts";

/** Timers stand still while a laptop sleeps, so the wait for midnight is made of several. */
const LONGEST_WAIT_MS = 15 * 60_000;

/** Keeps licks in the inbox while a budget is spent, and lets it go when there is room again. */
export function holdWork(core: Core, accounts: Accounts, save: Step["save"]) {
  let cancelTimer: (() => void) | undefined;
  let closed = false;

  function shortfallOf(payer: Payer, moreTokens = 0): Shortfall | undefined {
    const { model, head } = core.agents.get(payer.agent) ?? {};
    if (!model) return undefined;
    const ask = askOf(core, accounts, model, core.entries.tokensAt(head ?? null) + moreTokens);
    const verdict = judge(ask, accounts.standings(scopesOf(core, payer)), []);
    if (verdict.type !== "refuse") return undefined;
    core.store.afterCommit(() => keepWatch(verdict.shortfall, model));
    return verdict.shortfall;
  }

  function keepWatch(shortfall: Shortfall, model: string) {
    if (closed) return;
    // It was judged at the highest price, and the real one may fit.
    if (!accounts.prices.canTell(model)) return void accounts.prices.load().then(reconsider, logFailure);
    const now = core.clock.now();
    cancelTimer ??= core.clock.after(Math.min(nextMidnight(now) - now, LONGEST_WAIT_MS), reconsider);
    const when = shortfall.scope.daily ? "tomorrow, or when the budget is raised" : "when the budget is raised";
    core.problems.set("budgets", `Work is waiting at ${shortfallInWords(shortfall)}. It goes on ${when}.`);
  }

  function holdsBack(input: InputRow): boolean {
    // A request has an asker, who would wait for ever: its run fails, and so tells them.
    if (input.body.kind !== "lick" || !input.wakes) return false;
    // Someone awaits what continues a chain, and must hear of the budget: so one run does fail on it.
    if (input.root !== input.id && !failureOf(core.runs.latest(input.agent))?.raise) return false;
    return shortfallOf(input, tokensOf(input.body)) !== undefined;
  }

  /** A lick's run that was refused before the model read a word is as good as still waiting. */
  function neverBegan(run: RunRow): boolean {
    const begunByLick = run.origin !== "user" && core.inputs.get(run.root)?.run === run.id;
    return run.reply === null && begunByLick && failureOf(run)?.raise?.daily === true;
  }

  function release({ id, held, archived, run: runId }: AgentRow) {
    const run = core.runs.get(runId);
    if (archived) return;
    if (run && neverBegan(run) && !shortfallOf(run)) return void reopenRun(core, id);
    if (held && run && failureOf(run)?.raise && !shortfallOf(run)) core.agents.update(id, { held: 0 });
    if (core.inputs.queued(id).length === 0) return;
    startNextRun(core, id);
    announceQueue(core, id);
  }

  function stopWatching() {
    cancelTimer?.();
    cancelTimer = undefined;
  }

  const logFailure = (error: unknown) => core.log("Work held back by a budget could not go on.", error);

  /** The day or a budget may have changed. */
  function reconsider(): Promise<void> {
    return save(() => {
      stopWatching();
      for (const agent of core.agents.all()) release(agent);
      // Whatever is still held back has set a new timer by then.
      core.store.afterCommit(() => cancelTimer ?? core.problems.set("budgets", null));
    }).catch(logFailure);
  }

  return {
    holdsBack,
    reconsider,
    /** Something that may have been waiting no longer is. */
    onLeftQueue(input: InputRow) {
      if (cancelTimer && input.body.kind === "lick") core.store.afterCommit(reconsider);
    },
    close() {
      closed = true;
      stopWatching();
    },
    onRunEnded(run: RunRow) {
      if (neverBegan(run) || (failureOf(run)?.raise && core.agents.get(run.agent)?.held)) shortfallOf(run);
    },
  };
}
