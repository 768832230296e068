import type { Agent } from "../../app/contract/agents.ts";

const PREFIX = "starting:";

/** Holds a new scoop's place in the window until the host has given it an id. */
export function standIn(cone: Agent, { name, role }: { name: string; role?: string }): Agent {
  const createdAt = Date.now();
  const facts = { handle: "", ownFolder: "", oneShot: false, muted: false, role: role ?? null };
  return {
    ...cone,
    id: PREFIX + createdAt,
    name,
    createdAt,
    status: "idle",
    scoop: { ...facts, cone: cone.id, parent: cone.id, state: "live" },
  };
}

/** The host does not know this agent yet, so no call may name it. */
export const isStarting = ({ id }: Pick<Agent, "id">) => id.startsWith(PREFIX);
