import type { Agent } from "../../app/contract/agents.ts";

/** Every row of the rail asks after every event, so a lookup is built once for each version of its source. */
export function lookup<Source extends object, Found>(build: (source: Source) => Found): (source: Source) => Found {
  const built = new WeakMap<Source, Found>();
  return (source) => {
    const found = built.get(source) ?? build(source);
    built.set(source, found);
    return found;
  };
}

export const byId = lookup((agents: Agent[]) => new Map(agents.map((agent) => [agent.id, agent])));
