import { mkdir, stat } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import type { Agent } from "../contract/agents.ts";
import { ParlorError } from "../contract/errors.ts";
import { MAX_NAME_CHARS } from "../contract/limits.ts";
import { getAgent, modelOf, updateAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { bequeathRuns } from "../engine/fork.ts";
import { startNextRun } from "../engine/runs.ts";
import { type Home, resolveTyped } from "../home.ts";
import { startingModes } from "../policy/modes.ts";
import { realOrSame } from "../policy/paths.ts";
import type { AgentRow } from "../store/agents.ts";

/** One transaction deletes this many: about a frame's worth of work. */
const SLICE_SCOOPS = 100;

const fold = (name: string) => name.trim().normalize().toLowerCase();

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

const refuse = (sentence: string) => new ParlorError("invalid", sentence);

export function checkNameText(typed: string, of: "cone" | "scoop"): string {
  const name = typed.toWellFormed().normalize().trim().replace(/\s+/g, " ");
  if (name === "") throw refuse(`A ${of} needs a name.`);
  if ([...name].length > MAX_NAME_CHARS) throw refuse(`A name holds at most ${MAX_NAME_CHARS} characters.`);
  if (/\p{Cc}/u.test(name)) throw refuse("A name cannot hold control characters.");
  return name;
}

function checkName(core: Core, id: string, typed: string): string {
  const name = checkNameText(typed, "cone");
  const taken = core.agents.cones().find((other) => other.id !== id && fold(other.name) === fold(name));
  if (taken) throw refuse(`There is already ${taken.archived ? "an archived" : "a"} cone named "${taken.name}".`);
  if (fold(name) !== id && /^(cone(-\d+)?$|cone:|scoop:)/.test(fold(name))) {
    throw refuse(`"${name}" would be mistaken for another agent's id. Choose another name.`);
  }
  return name;
}

export async function checkFolder(home: Home, typed: string): Promise<string> {
  if (!isAbsolute(typed) && !typed.startsWith("~"))
    throw new ParlorError("invalid", `Give the whole path to "${typed}".`);
  const folder = resolveTyped(typed, home.user, home);
  const found = await stat(folder).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "EACCES") throw refuse(`Your account is not allowed to open ${folder}.`);
    throw new ParlorError("not-found", `The folder ${folder} does not exist.`);
  });
  if (!found.isDirectory()) throw new ParlorError("invalid", `${folder} is a file, not a folder.`);
  return folder;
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
