import { type CallName, type CheckedInput, calls } from "../contract/calls.ts";
import { ParlorError } from "../contract/errors.ts";
import { TRIGGER_NOUNS, type TriggerKind } from "../contract/licks.ts";
import type { Approval } from "../contract/pending.ts";
import type { Core } from "../engine/core.ts";
import type { Call } from "../engine/tool.ts";
import { keyOf } from "../licks/definitions.ts";
import type { Licks } from "../licks/licks.ts";
import { findTarget } from "../licks/targets.ts";
import type { Trigger } from "../licks/trigger.ts";
import type { Approve } from "../policy/approvals.ts";
import { ASK_MODE, PLAN_MODE } from "../policy/decide.ts";
import { coneOf } from "../store/agents.ts";

export interface Bounds {
  core: Core;
  licks: Licks;
  approve: Approve;
}

/** What a call would do. With `loss`, the sentence that says what cannot be had back. */
interface Effect {
  summary: string;
  loss?: string;
}

type Rule<Name extends CallName> = (input: CheckedInput<Name>, cone: string, bounds: Bounds) => Effect;

const usersOnly = (why: string) =>
  new ParlorError("refused", `Only the user can do this: ${why}. Highlight the control, and leave it to them.`);

/** All that a window may do for an agent. Whatever a component declares, the host refuses any other call. */
const RULES: { [Name in CallName]?: Rule<Name> } = {
  "licks.saveSchedule": (...given) => saving("cron", ...given),
  "licks.saveWatch": (...given) => saving("fswatch", ...given),
  "licks.saveWebhook"(input, agent, bounds) {
    if (input.secret !== undefined) throw usersOnly("it changes a secret");
    return saving("webhook", input, agent, bounds);
  },
  "licks.pause": ({ name }, agent, { licks }) => ({ summary: `Pause ${own(licks.configuration.find(name), agent)}` }),
  "licks.remove": ({ name }, agent, { licks }) => ({
    summary: `Delete ${own(licks.configuration.find(name), agent)}`,
    loss: "Deleting it cannot be undone.",
  }),
};

function own({ kind, name, agent: woken, paused }: Trigger, agent: string): string {
  if (woken !== agent) throw usersOnly(`${name} wakes another agent`);
  if (paused === "unapproved") throw usersOnly(`${name} is waiting for their yes`);
  return `the ${TRIGGER_NOUNS[kind]} ${name}`;
}

function saving(
  kind: TriggerKind,
  { target, isNew, ...typed }: { name: string; target: string; isNew: boolean },
  agent: string,
  { core, licks }: Bounds,
): Effect {
  const name = typed.name.trim().toLowerCase();
  if (findTarget(core, target)?.id !== agent) throw usersOnly("it would wake another agent");
  if (Object.hasOwn(core.settings().budgets.licks, name)) throw usersOnly(`${name} has a budget of its own`);
  const saved = isNew ? undefined : licks.configuration.find(keyOf({ kind, name }));
  return saved
    ? { summary: `Change ${own(saved, agent)}`, loss: "It replaces what is saved." }
    : { summary: `Create the ${TRIGGER_NOUNS[kind]} ${name}` };
}

/** Returns the checked input once the agent may make this call: its mode allows it, or the user has said yes. */
export async function authorise(bounds: Bounds, call: Call, name: string, given: unknown): Promise<unknown> {
  if (!Object.hasOwn(RULES, name)) throw usersOnly(`${name} is not open to agents`);
  const input = calls[name as CallName].input.parse(given);

  function judge(): Effect | undefined {
    if (call.agent.mode === "plan") throw new ParlorError("refused", `Not done: ${PLAN_MODE}`);
    return RULES[name as CallName]?.(input as never, coneOf(call.agent), bounds);
  }

  const { summary = "", loss } = judge() ?? {};
  const reason = loss ?? (call.agent.mode === "ask" ? ASK_MODE : undefined);
  if (!reason) return input;
  const terms = Object.entries(input).flatMap(([key, value]) => (key === "isNew" ? [] : `${key}: ${value}`));
  await bounds.approve(call, inWindow(summary, reason, terms));
  // The mode and the licks may have changed while the card was up.
  judge();
  return input;
}

/** It offers no "Always", so it is asked each time, in every mode. */
export function inWindow(summary: string, reason: string, terms: string[]): Approval {
  return { kind: "approval", summary, reason, action: { type: "window", summary, terms }, scopes: [] };
}
