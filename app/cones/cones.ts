import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Agent } from "../contract/agents.ts";
import { ParlorError } from "../contract/errors.ts";
import { getAgent, modelOf, updateAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { bequeathRuns } from "../engine/fork.ts";
import { startNextRun } from "../engine/runs.ts";
import type { Home } from "../home.ts";
import { startingModes } from "../policy/modes.ts";
import { realOrSame } from "../policy/paths.ts";
import type { AgentRow } from "../store/agents.ts";
import { checkName, fold } from "./names.ts";

/** One transaction deletes this many: about a frame's worth of work. */
const SLICE_SCOOPS = 100;

export function activeCone(core: Core): AgentRow {
  return getAgent(core, core.facts.get("activeCone") ?? "");
}

/** Finds an agent by id or name, in any letter case. Without one, it is the active cone. */
export function findAgent(core: Core, to: string | undefined): AgentRow {
  if (to === undefined) return activeCone(core);
  const agent = core.agents.get(fold(to)) ?? core.agents.cones().find(({ name }) => fold(name) === fold(to));
  if (agent) return agent;
  const sentence = fold(to).startsWith("scoop:")
    ? `There is no ${to.trim()}. Run "agent list" to see the scoops.`
    : `There is no cone named "${to}". Run "parlor cones" to list them.`;
  throw new ParlorError("not-found", sentence);
}

/** As `findAgent`, for what only a cone can do. */
export function findCone(core: Core, to: string | undefined): AgentRow {
  const agent = findAgent(core, to);
  if (agent.cone !== null) throw new ParlorError("invalid", `${agent.name} is a scoop, not a cone.`);
  return agent;
}

/** As `findAgent`, for giving it work. */
export function findOpenAgent(core: Core, to: string | undefined): AgentRow {
  const agent = findAgent(core, to);
  if (agent.archived && agent.cone)
    throw new ParlorError("refused", `${agent.name} was dropped, and can only be read.`);
  if (agent.archived) throw new ParlorError("refused", `${agent.name} is archived. Reopen it first.`);
  return agent;
}

export function createCone(
  core: Core,
  home: Home,
  name: string,
  like: Pick<AgentRow, "folder" | "model" | "thinking">,
): Agent {
  const number = (core.facts.get("conesCreated") ?? 0) + 1;
  const id = number === 1 ? "cone" : `cone-${number}`;
  core.facts.set("conesCreated", number);
  const modes = startingModes(core.settings().mode, like.folder, home);
  core.agents.insert({ ...like, ...modes, id, name: checkName(core, id, name), createdAt: core.clock.now() });
  return updateAgent(core, id);
}

/** Events that arrived while it was archived have been waiting for this. */
export function reopenCone(core: Core, id: string): Agent {
  core.agents.update(id, { archived: 0 });
  startNextRun(core, id);
  return updateAgent(core, id);
}

export function useCone(core: Core, id: string): Agent {
  const agent = reopenCone(core, id);
  core.facts.set("activeCone", id);
  core.events.toHost({ type: "active-cone", id });
  return agent;
}

export function renameCone(core: Core, id: string, name: string): Agent {
  return updateAgent(core, id, { name: checkName(core, id, name) });
}

/** The cone that takes over when this one is archived or deleted. There is always one to talk to. */
function successorOf(core: Core, cone: AgentRow): AgentRow {
  const other = core.agents.cones().find(({ id, archived }) => id !== cone.id && !archived);
  if (!other) throw new ParlorError("refused", `${cone.name} is the only open cone. Create another first.`);
  return activeCone(core).id === cone.id ? other : activeCone(core);
}

export function archiveCone(core: Core, cone: AgentRow): Agent {
  useCone(core, successorOf(core, cone).id);
  return updateAgent(core, cone.id, { archived: 1 });
}

export function deleteCone(core: Core, { id }: AgentRow): void {
  bequeathRuns(core, id);
  deleteAgents(core, [...core.agents.scoopIds(id), id]);
}

/** Call before deleting a cone that may have had thousands of scoops. It leaves what one transaction can take. */
export async function thinOutScoops(core: Core, cone: string): Promise<void> {
  const left = core.agents.scoopIds(cone);
  while (left.length > SLICE_SCOOPS) await core.store.commit(() => deleteAgents(core, left.splice(-SLICE_SCOOPS)));
}

function deleteAgents(core: Core, ids: string[]): void {
  for (const id of ids) {
    core.agents.delete(id);
    core.events.toHost({ type: "agent-deleted", id });
    core.store.afterCommit(() => core.wake(id));
  }
}

/** Gives a new home its cone. A whole home folder or disk is too much to hand over unasked. */
export async function ensureFirstCone(core: Core, home: Home, cwd: string): Promise<void> {
  if (core.facts.get("activeCone")) return;
  const isTooWide = realOrSame(cwd) === realOrSame(home.user) || cwd === dirname(cwd);
  const folder = isTooWide ? join(home.user, "Parlor") : cwd;
  await mkdir(folder, { recursive: true });
  const { model = null, thinking } = core.settings();
  core.store.transaction(() => useCone(core, createCone(core, home, "Cone", { folder, model, thinking }).id));
}

export async function giveConesAModel(core: Core): Promise<void> {
  await Promise.all(core.agents.cones().map((agent) => modelOf(core, agent)));
}
