import { ParlorError } from "../contract/errors.ts";
import type { Forecast, ProgramReview } from "../contract/programs.ts";
import { amountInWords, dollars } from "../contract/usage.ts";
import { abridged } from "../contract/wording.ts";
import { isUnattended } from "../engine/core.ts";
import type { Call } from "../engine/tool.ts";
import type { FixedStep } from "./plan.ts";
import type { Workshop } from "./program.ts";

/** Repairs and pieces that must be halved cannot be foreseen, and should not each raise a card. */
const HEADROOM = { share: 0.25, leastCalls: 16 };
const TASK_CHARS = 200;
const ONE_CALL: Forecast = { calls: 1, inputTokens: 0, usd: null };

export type Allowance = ReturnType<typeof openAllowance>;

interface Outermost {
  call: Call;
  plan: FixedStep[];
  /** What it has yet to do. */
  outlook(): Forecast;
  halt: AbortController;
}

/** The model calls that a program and all its scoops share. Whoever runs short, the outermost call asks, once. */
export function openAllowance({ core, rows }: Workshop, { call, plan, outlook, halt }: Outermost) {
  let made = rows.cost(call.id).requests;
  let asking: Promise<void> | undefined;
  const limit = () => rows.allowed(call.id) || core.settings().programs.maxCalls;

  /** The setting that stands in the way, if any does, with what it says. */
  function obstacle(calls: number, steps: number) {
    const { maxSteps } = core.settings().programs;
    if (made + calls > limit()) {
      const reason = `It needs more than ${rows.allowed(call.id) ? "the agreed" : "the limit of"} ${amountInWords("turns", limit())}.`;
      return { reason, setting: "programs.maxCalls", remedy: "Narrow the input with a grep or select step" };
    }
    if (steps <= maxSteps || rows.allowed(call.id) > 0) return undefined;
    const reason = `It has ${steps} steps, and the limit is ${maxSteps}.`;
    return { reason, setting: "programs.maxSteps", remedy: "Use fewer steps" };
  }

  async function ask(needed: Forecast, { reason, setting, remedy }: NonNullable<ReturnType<typeof obstacle>>) {
    const ahead = outlook();
    const forecast = ahead.calls >= needed.calls ? ahead : needed;
    const price = forecast.usd === null ? "at an unknown price" : `for about ${dollars(forecast.usd)}`;
    const size = `about ${amountInWords("turns", forecast.calls)}${made > 0 ? " more" : ""}, ${price}`;
    if (call.run.origin !== "user" || isUnattended(core, call.agent)) {
      const advice = `${remedy}, or say in your answer that the user must raise ${setting}.`;
      throw new ParlorError("refused", `${reason} It would take ${size}, and nobody can be asked. ${advice}`);
    }
    const allows = made + forecast.calls + Math.max(HEADROOM.leastCalls, Math.ceil(forecast.calls * HEADROOM.share));
    const question: ProgramReview = {
      kind: "program",
      summary: `Run a program of ${size}`,
      reason,
      steps: plan.filter(({ op }) => op !== "answer").map(describeStep),
      forecast,
      allows: Math.max(allows, limit()),
    };
    const { allowed, text } = await call.ask(question);
    if (allowed) return;
    const advice = text ? `They say: ${text}` : `${remedy}, or ask what they want.`;
    throw new ParlorError("refused", `The user did not allow ${size}. ${advice}`);
  }

  /** Returns in a tick in which there is room, having called `onRoom`. A refusal halts the outermost program. */
  async function withRoom(needed: Forecast, steps: number, onRoom?: () => void): Promise<void> {
    for (;;) {
      halt.signal.throwIfAborted();
      const found = obstacle(needed.calls, steps);
      if (!found) return onRoom?.();
      asking ??= ask(needed, found)
        .catch((error) => halt.abort(error))
        .finally(() => {
          asking = undefined;
        });
      await asking;
    }
  }

  return {
    /** For work that is about to start. */
    ensure: (needed: Forecast, steps: number) => withRoom(needed, steps),
    /** Counts one call. */
    take: () => withRoom(ONE_CALL, 0, () => made++),
  };
}

function describeStep({ op, from, prompt, pattern, pieces, model, scoop }: FixedStep): string {
  const reader = prompt && ` with ${scoop ? "scoops on " : ""}${model}`;
  const task = (prompt ?? pattern ?? pieces)?.replace(/\s+/g, " ");
  const shown = task && abridged(task, TASK_CHARS);
  return `${op} ${from[0]}${reader ?? ""}${shown ? `: ${shown}` : ""}`;
}

/** The running program whose allowance a scoop shares, if it has been given a piece. */
export function rootAbove({ core, desk, rows }: Workshop, agent: string) {
  const root = desk.scoops.get(agent)?.depth ? rows.rootOf(agent) : undefined;
  return root && core.calls.isOpen(root.agent, root.call) ? root : undefined;
}

/** After a restart a scoop may be quicker than the call that it works for. */
export function allowanceOf(
  { core, allowances }: Workshop,
  root: { call: string; agent: string },
  signal: AbortSignal,
) {
  return core.until(root.agent, () => allowances.get(root.call), signal);
}
