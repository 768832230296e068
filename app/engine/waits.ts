import { isAsking } from "../contract/asking.ts";
import { HOUR_MS } from "../contract/durations.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Answer, Pending, Question } from "../contract/pending.ts";
import type { Wait } from "../store/waits.ts";
import type { Core } from "./core.ts";
import type { Step } from "./step.ts";
import { append } from "./transcript.ts";
import { pauseWork, resumeWork } from "./work-time.ts";

/** In work that an event started, later events would otherwise be stuck behind a question for ever. */
const UNATTENDED_WAIT_MS = HOUR_MS;

export function describeWait({ answer, ...pending }: Wait): Pending {
  return pending;
}

export function openWait(core: Core, asking: Omit<Pending, "id" | "askedAt">): Wait {
  const wait = core.waits.insert({ ...asking, askedAt: core.clock.now() });
  if (wait.call !== null) pauseWork(core, wait.agent);
  core.events.toHost({ type: "asked", pending: describeWait(wait) });
  for (const onAsked of core.features.all("onAsked")) onAsked(wait);
  return wait;
}

/** The one way that a question ends. What the answer brings about is part of the same transaction. */
export function settleWait(core: Core, id: string, answer: Answer): Wait {
  const wait = core.waits.get(id);
  if (!wait)
    throw new ParlorError("not-found", `Nothing with the id ${id} is waiting. Run "parlor pending" to see what is.`);
  if (wait.answer) {
    const [yes, no] = isAsking(wait.question) ? ["answered", "dismissed"] : ["allowed", "denied"];
    throw new ParlorError("refused", `${id} was already ${wait.answer.allowed ? yes : no}.`);
  }
  core.waits.answer(id, answer);
  if (wait.call !== null) resumeWork(core, wait.agent);
  append(core, wait.agent, { kind: "settled", pending: id, call: wait.call, question: wait.question, answer });
  for (const onSettled of core.features.all("onSettled")) onSettled(wait, answer);
  core.events.toHost({ type: "settled", id });
  core.store.afterCommit(() => core.wake(wait.agent));
  return { ...wait, answer };
}

/** Settles a question as the user says, through the feature that takes such answers, if one does. */
export function answerWait(core: Core, id: string, answer: Answer): Wait | Promise<Wait> {
  const settle = (taken: Answer) => core.store.transaction(() => settleWait(core, id, taken));
  const wait = core.waits.get(id);
  if (!wait || wait.answer) return settle(answer);
  for (const takeAnswer of core.features.all("takeAnswer")) {
    const settled = takeAnswer(wait, answer, settle);
    if (settled) return settled;
  }
  return settle(answer);
}

/** Denies whatever holds up an agent's calls, or just one call. */
export function denyParked(core: Core, agent: string, why: Omit<Answer, "allowed">, call?: string): void {
  for (const wait of core.waits.parking(agent)) {
    if (call === undefined || wait.call === call) settleWait(core, wait.id, { ...why, allowed: false });
  }
}

/** It ended because its call did, with no answer. Retry may open that call again. */
function wasWithdrawn({ answer, expiresAt }: Wait): boolean {
  return answer?.by === "stop" || (answer?.by === "expiry" && expiresAt === null);
}

/**
 * Parks a call on a question. After a restart the call runs again from its start, asks the same,
 * and finds the row that it left, answered or not.
 */
export async function askForCall(
  { core, run, signal, save }: Pick<Step, "core" | "run" | "signal" | "save">,
  call: string,
  question: Question,
): Promise<Answer> {
  const { id, expiresAt } = await save(() => {
    signal.throwIfAborted();
    const asked = core.waits
      .ofCall(call)
      .find((wait) => !wasWithdrawn(wait) && JSON.stringify(wait.question) === JSON.stringify(question));
    if (asked) return asked;
    // The facts have changed since an earlier card was raised, so a yes to that one would mean something else.
    denyParked(core, run.agent, { by: "expiry" }, call);
    const expiresAt = run.origin === "user" ? null : core.clock.now() + UNATTENDED_WAIT_MS;
    return openWait(core, { agent: run.agent, call, question, expiresAt });
  });

  const expire = () => save(() => denyParked(core, run.agent, { by: "expiry" }, call)).catch(() => {});
  const cancelExpiry = expiresAt === null ? undefined : core.clock.after(expiresAt - core.clock.now(), expire);
  try {
    return await core.until(run.agent, () => core.waits.get(id)?.answer ?? undefined, signal);
  } finally {
    cancelExpiry?.();
  }
}
