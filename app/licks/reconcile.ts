import { hash } from "node:crypto";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { TRIGGER_NOUNS, type TriggerKind } from "../contract/licks.ts";
import type { Core } from "../engine/core.ts";
import { append } from "../engine/transcript.ts";
import { type Home, resolveTyped } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Consent } from "./consent.ts";
import { type Definition, fileOf, keyOf, type Named, type Problem } from "./definitions.ts";
import { isDefaultTarget, resolveTarget } from "./targets.ts";
import type { Trigger } from "./trigger.ts";
import type { TriggerRow, TriggerRows } from "./trigger-rows.ts";

/** One that is back this soon was only being saved or moved: it keeps its cone, its address and its place in time. */
const RETURN_WITHIN_MS = 60_000;

export interface Reconciling {
  core: Core;
  home: Home;
  rows: TriggerRows;
  consent: Consent;
  /** The agents that may have changed a file since it was last read. */
  suspectsOf(file: string): string[];
  /** What the user has just saved in a form, by `fingerprint`. */
  vouched: ReadonlySet<string>;
}

export function fingerprint({ place, ...definition }: Definition): string {
  return hash("sha256", JSON.stringify(definition));
}

/** Brings the rows into line with the files, inside a transaction. Adds to `problems` what it finds. */
export function reconcile(context: Reconciling, definitions: Definition[], problems: Problem[]): Trigger[] {
  const { core, rows } = context;
  const now = core.clock.now();
  const known = new Map<string, TriggerRow>();
  for (const row of rows.all()) {
    if (row.goneAt !== null && now - row.goneAt > RETURN_WITHIN_MS) rows.delete(row.id);
    else known.set(row.key, row);
  }

  // What a broken file no longer shows may only be hidden by the mistake.
  const broken = new Set(problems.map(({ file }) => file));
  const present = new Set(definitions.map(keyOf));
  for (const row of known.values()) {
    const [kind, name] = row.key.split(":") as [TriggerKind, string];
    if (present.has(row.key) || row.goneAt !== null || broken.has(fileOf({ kind, name }))) continue;
    rows.update(row.id, { goneAt: now, asked: null });
    context.consent.withdraw(row);
    notify(core, context.suspectsOf(fileOf({ kind, name })), { kind, name }, "removed");
  }

  return definitions.flatMap((definition) => {
    const row = known.get(keyOf(definition)) ?? rows.insert(keyOf(definition));
    return activate(context, definition, row, problems) ?? [];
  });
}

function activate(context: Reconciling, definition: Definition, before: TriggerRow, problems: Problem[]) {
  const { core, home, rows, consent } = context;
  const { kind, name, place, target } = definition;
  const report = (cause: string, quiet: boolean) =>
    problems.push({
      kind,
      file: fileOf(definition),
      text: `${place}: ${cause}`,
      about: name,
      quiet: quiet || undefined,
    });

  let agent: AgentRow | undefined;
  const wasBound = before.target === target && before.agent !== null;
  try {
    agent = (wasBound && boundAgent(core, before)) || resolveTarget(core, target, kind === "webhook");
  } catch (error) {
    report(messageOf(error), wasBound);
  }
  if (agent?.archived && agent.cone === null)
    report(`${agent.name} is archived, so the licks of ${name} wait until it is reopened.`, true);

  const row = { ...before, target, goneAt: null, written: fingerprint({ ...definition, target: "" }) };
  if (agent || !wasBound) row.agent = agent?.id ?? null;
  const retargeted = target !== before.target && (!agent || agent.id !== before.agent);
  const isNew = before.written === "" || before.goneAt !== null;
  if (context.vouched.has(fingerprint(definition))) Object.assign(row, consent.agree(row));
  else if (isNew || retargeted || row.written !== before.written) {
    const suspects = context.suspectsOf(fileOf(definition));
    // With no agent at work it is the user's edit, but mending a typo is not yet agreeing to the rest.
    const objected = before.owner !== before.agent || before.agent === null || before.asked !== null;
    if (suspects.length > 0 || !objected) row.authors = JSON.stringify(suspects);
    consent.withdraw(row);
    row.asked = null;
    notify(core, suspects, definition, isNew ? "added" : "changed");
  }

  const trigger: Trigger | undefined = agent && {
    ...definition,
    id: row.id,
    agent: agent.id,
    token: row.token,
    paused: row.paused,
    authors: JSON.parse(row.authors),
    root: kind === "fswatch" ? realOrSame(resolveTyped(definition.path, agent.folder, home)) : "",
  };
  if (trigger) {
    row.asked = consent.review(trigger, row);
    if (row.asked) trigger.paused = "unapproved";
    else row.owner = trigger.agent;
    // What happens during a pause is not made up for afterwards.
    if (trigger.paused) row.basis = null;
  }
  rows.update(row.id, row);
  return trigger;
}

/** The default target never moves to another cone by itself, not even when its own is deleted. */
function boundAgent(core: Core, { agent: id, target }: TriggerRow): AgentRow | undefined {
  const agent = core.agents.get(id ?? "");
  if (agent || !isDefaultTarget(target)) return agent;
  throw new ParlorError("not-found", "Its cone was deleted. Give it the target cone:<name>.");
}

function notify(core: Core, agents: string[], { kind, name }: Named, what: string): void {
  const text = `The ${TRIGGER_NOUNS[kind]} "${name}" was ${what} in licks/${fileOf({ kind, name })}.`;
  for (const agent of agents) append(core, agent, { kind: "notice", text });
}
