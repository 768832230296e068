import { activeCone } from "../cones/cones.ts";
import { fold } from "../cones/names.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Core } from "../engine/core.ts";
import type { AgentRow } from "../store/agents.ts";

const isScoop = (id: string) => /^scoop:/i.test(id);
const invalid = (cause: string) => new ParlorError("invalid", cause);

export const isDefaultTarget = (typed: string) => fold(typed) === "cone";

/** How an agent is named in licks/. */
export function targetOf({ id, name }: Pick<AgentRow, "id" | "name">): string {
  if (isScoop(id)) return id;
  return `cone:${/[\s"]/.test(name) ? JSON.stringify(name) : name}`;
}

/** A cone's name may be quoted, or have dashes for its spaces; its id serves too. */
export function findTarget(core: Core, typed: string): AgentRow | undefined {
  if (isDefaultTarget(typed)) return activeCone(core);
  if (isScoop(typed)) return core.agents.get(fold(typed));
  if (!/^cone:/i.test(typed)) return undefined;
  const bare = typed.slice("cone:".length);
  const name = fold(/^".*"$/.test(bare) ? bare.slice(1, -1).replace(/\\(.)/g, "$1") : bare);
  const cones = core.agents.cones();
  return (
    cones.find((cone) => fold(cone.name) === name || cone.id === name) ??
    cones.find((cone) => fold(cone.name).replaceAll(" ", "-") === name)
  );
}

export function resolveTarget(core: Core, typed: string, conesOnly: boolean): AgentRow {
  if (conesOnly && isScoop(typed)) throw invalid("A webhook goes to a cone, never to a scoop.");
  const agent = findTarget(core, typed);
  if (agent) return agent;
  const shown = JSON.stringify(typed.slice(0, 80));
  if (/^(cone|scoop):./i.test(typed))
    throw invalid(`The target ${shown} names no ${isScoop(typed) ? "scoop" : "cone"}.`);
  throw invalid(`${shown} is not a target. Write cone, cone:<name> or scoop:<handle> before the message.`);
}
