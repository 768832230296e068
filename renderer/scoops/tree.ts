import type { Agent } from "../../app/contract/agents.ts";
import { lookup } from "../host/agent-lookups.ts";

const byParent = lookup((agents: Agent[]) => {
  const live = agents.filter(({ archived }) => !archived);
  const ids = new Set(live.map(({ id }) => id));
  return Map.groupBy(live, ({ scoop }) => scoop && (ids.has(scoop.parent) ? scoop.parent : scoop.cone));
});

/** The live scoops that hang under an agent. One whose parent is no longer there hangs under its cone. */
export function scoopsUnder(agents: Agent[], parent: string): Agent[] {
  return byParent(agents).get(parent) ?? [];
}

/** These agents, each followed by its scoops: the order of the rail and of Mod+1–9. */
export function withScoops(agents: Agent[], tops: Agent[]): Agent[] {
  return tops.flatMap((agent) => [agent, ...withScoops(agents, scoopsUnder(agents, agent.id))]);
}
