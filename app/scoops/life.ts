import { checkNameText, fold } from "../cones/names.ts";
import type { Delivery } from "../contract/agents.ts";
import type { Sealed } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import type { ScoopState } from "../contract/scoops.ts";
import { getAgent, scoopMode, updateAgent } from "../engine/agents.ts";
import { admit, type Invocation, openHandle } from "../engine/handles.ts";
import { beginStopping } from "../engine/runs.ts";
import { isInside, realOrSame } from "../policy/paths.ts";
import type { AgentRow } from "../store/agents.ts";
import type { ScoopContext } from "./context.ts";
import { mirrorScoop, ownFolder } from "./folder.ts";
import { passOn } from "./reports.ts";
import { type Brief, handleOf, ID_PREFIX, type ScoopRow } from "./scoop-rows.ts";

export const MAX_ONE_SHOT_DEPTH = 3;

/** A scoop that is ready to start: its role is read, its model found, and its reach checked and approved. */
export interface Order extends Pick<AgentRow, "name" | "folder" | "model" | "thinking"> {
  /** The agent that starts it. For the user's own scoops, a cone. */
  parent: string;
  oneShot?: boolean;
  /** A one-shot that has ended, and goes on under this order. */
  resumes?: string;
  brief: Brief;
  /** It may write its own folder, whose path is known only once it has a handle. */
  writesOwnFolder: boolean;
}

/** Says which limit keeps another scoop from starting now, if any does. */
export function limitReached({ core, scoops }: ScoopContext, cone: AgentRow, by: Invocation): string | undefined {
  const { maxLiveScoops, maxPerTurn } = core.settings().subagents;
  if (scoops.countLive(cone.id) >= maxLiveScoops) {
    return `${cone.name} already has ${maxLiveScoops} live scoops, which is subagents.maxLiveScoops. Drop one, or give one of them the work.`;
  }
  if (by.agent !== null && cone.run !== null && scoops.countStartedIn(cone.run) >= maxPerTurn) {
    return `${maxPerTurn} scoops were started in this turn, which is subagents.maxPerTurn. Give the work to those that exist.`;
  }
  return undefined;
}

export function startScoop(context: ScoopContext, by: Invocation, order: Order): ScoopRow {
  const { core, scoops, home } = context;
  const { parent, oneShot, resumes, writesOwnFolder, brief, ...agent } = order;
  const above = scoops.get(parent);
  const cone = getAgent(core, above?.cone ?? parent);
  const depth = oneShot ? (above?.depth ?? 0) + 1 : 0;
  admit(core, by);
  const refusal = refusalOf(getAgent(core, parent), depth) ?? limitReached(context, cone, by);
  if (refusal) throw new ParlorError("refused", refusal);

  const id = resumes ?? ID_PREFIX + scoops.claimHandle(order.name);
  const own = realOrSame(ownFolder(home, id));
  const { visible, writable } = brief.reach;
  const reach = {
    ...brief.reach,
    visible: [...visible, own],
    writable: writesOwnFolder ? [...writable, own] : writable,
  };
  // A shell cannot start in a folder of which it sees nothing.
  const touchesFolder = [...visible, ...writable].some((path) => overlaps(path, realOrSame(agent.folder)));
  const placed = { ...agent, folder: touchesFolder ? agent.folder : own, mode: scoopMode(cone.mode) };
  const scoop = {
    id,
    brief: { ...brief, reach },
    turn: by.agent === null ? null : cone.run,
    startedBy: by.cause ?? null,
  };
  if (resumes) {
    core.agents.update(id, { ...placed, archived: 0 });
    scoops.revive(scoop);
  } else {
    core.agents.insert({ ...placed, id, modeAfterPlan: "auto", createdAt: core.clock.now() });
    core.agents.update(id, { cone: cone.id });
    scoops.insert({ ...scoop, parent, depth });
  }
  return announce(context, id);
}

const overlaps = (a: string, b: string) => isInside(a, b) || isInside(b, a);

function refusalOf(parent: AgentRow, depth: number): string | undefined {
  if (parent.archived) return `${parent.name} is no longer at work, so it starts no scoops.`;
  if (depth === 0 && parent.cone !== null)
    return "Only cones and the user start lasting scoops. Use `agent --prompt` for a one-shot.";
  if (depth > MAX_ONE_SHOT_DEPTH) return `One-shots nest at most ${MAX_ONE_SHOT_DEPTH} deep. Do this part yourself.`;
  return undefined;
}

/** Tells windows and the scoop's folder how it stands now. */
export function announce(context: ScoopContext, id: string): ScoopRow {
  const scoop = context.scoops.get(id) as ScoopRow;
  mirrorScoop(context, scoop);
  updateAgent(context.core, id);
  return scoop;
}

/** Its handle stays. */
export function renameScoop(context: ScoopContext, id: string, name: string): ScoopRow {
  context.core.agents.update(id, { name: checkNameText(name, "scoop") });
  return announce(context, id);
}

interface RequestOptions {
  delivery?: Delivery;
  requestId?: string;
  /** The sender waits for the answer itself, so no lick tells it. */
  waits?: boolean;
  enclosures?: Sealed[];
}

/** Gives a scoop work. Its report goes to the agent that asks; the user's own shell wakes nobody. */
export function request(
  context: ScoopContext,
  by: Invocation,
  scoop: ScoopRow,
  text: string,
  options: RequestOptions = {},
) {
  const { core, requests } = context;
  const { waits, enclosures, ...how } = options;
  demandLive(scoop);
  if (by.agent !== null && context.outreaches(getAgent(core, scoop.id), getAgent(core, by.agent))) {
    throw new ParlorError(
      "refused",
      `The user gave ${handleOf(scoop.id)} access that you lack, so only the user can give it work. Start a scoop of your own.`,
    );
  }
  const from = { agent: by.agent, name: by.agent === null ? "Terminal" : getAgent(core, by.agent).name };
  const submission = openHandle(core, by, scoop.id).submit({ kind: "user", text, from, enclosures }, how);
  requests.insert({ id: submission.input, scoop: scoop.id, asker: waits ? null : by.agent });
  return submission;
}

export function demandLive({ id, state }: ScoopRow): void {
  if (state !== "live") throw new ParlorError("refused", `The scoop ${handleOf(id)} was dropped. Start a new one.`);
}

/** Ends a scoop's run, its commands and its one-shots. Its transcript and folder stay. */
export function dropScoop(
  context: ScoopContext,
  by: Pick<Invocation, "agent" | "cause">,
  scoop: ScoopRow,
  state: ScoopState = "stopped",
) {
  const { core, scoops, requests, outbox } = context;
  // Whoever drops a scoop need not be woken to hear that it stopped.
  for (const { id, asker } of requests.open(scoop.id)) if (asker === by.agent) requests.update(id, { quiet: 1 });
  scoops.setMuted(scoop.id, 0, by.cause);
  scoops.update(scoop.id, { state, droppedBy: by.cause ?? null });
  core.agents.update(scoop.id, { archived: 1 });
  outbox.handOver(scoop.id);
  for (const work of core.features.all("background")) work.stop(scoop.id);
  beginStopping(core, scoop.id);
  passOn(context, announce(context, scoop.id), scoop.cone);
  // Its place is free for whoever waits for one.
  core.store.afterCommit(() => core.wake(scoop.cone));
}

/** By handle, id or name, in any letter case. A name means the newest live scoop that has it. */
export function findScoop({ scoops }: ScoopContext, cone: string, typed: string): ScoopRow | undefined {
  const wanted = fold(typed);
  const exact = scoops.get(wanted.startsWith(ID_PREFIX) ? wanted : ID_PREFIX + wanted);
  const own = exact?.cone === cone ? exact : undefined;
  if (own?.state === "live") return own;
  return scoops.live(cone).findLast(({ name }) => name.toLowerCase() === wanted) ?? own;
}

export function demandScoop(context: ScoopContext, cone: string, typed: string): ScoopRow {
  const scoop = findScoop(context, cone, typed);
  if (scoop) return scoop;
  const live = context.scoops.live(cone).map(({ id }) => handleOf(id));
  throw new ParlorError(
    "not-found",
    `There is no scoop "${typed}". ${live.length > 0 ? `The live ones are: ${live.join(", ")}.` : "None is live."}`,
  );
}
