import type { Agent } from "../../app/contract/agents.ts";

/** The live scoops that hang under an agent. One whose parent is no longer there hangs under its cone. */
export function scoopsUnder(agents: Agent[], parent: string): Agent[] {
  const live = new Set(agents.flatMap(({ id, archived }) => (archived ? [] : id)));
  return agents.filter(
    ({ scoop, archived }) => scoop && !archived && (live.has(scoop.parent) ? scoop.parent : scoop.cone) === parent,
  );
}

/** These agents, each followed by its scoops: the order of the rail and of Mod+1–9. */
export function withScoops(agents: Agent[], tops: Agent[]): Agent[] {
  return tops.flatMap((agent) => [agent, ...withScoops(agents, scoopsUnder(agents, agent.id))]);
}
