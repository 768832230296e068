import type { Agent } from "../../app/contract/agents.ts";

/** Every row of the rail asks after every event, so a lookup is built once for each version of the list. */
export function lookup<Found>(build: (agents: Agent[]) => Found): (agents: Agent[]) => Found {
  const built = new WeakMap<Agent[], Found>();
  return (agents) => {
    const found = built.get(agents) ?? build(agents);
    built.set(agents, found);
    return found;
  };
}

export const byId = lookup((agents) => new Map(agents.map((agent) => [agent.id, agent])));
