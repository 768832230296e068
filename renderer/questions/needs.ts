import type { Agent } from "../../app/contract/agents.ts";
import type { HostState } from "../../app/contract/events.ts";
import type { Pending } from "../../app/contract/pending.ts";
import { byId } from "../host/agent-lookups.ts";
import { matters } from "./pending.ts";

/** An agent's question or, without one, the agent itself: it has failed or is held. */
interface Need {
  agent: Agent;
  pending?: Pending;
}

/** All that waits on the user, in every cone. What holds up work comes first, and of that the oldest. */
export function needsOf(host: HostState): Need[] {
  const asked = matters(host).flatMap((pending) => {
    const agent = byId(host.agents).get(pending.agent);
    return agent ? { agent, pending } : [];
  });
  return [
    ...asked.filter(({ pending }) => pending.call !== null),
    ...host.agents.filter(({ halted }) => halted).map((agent) => ({ agent })),
    ...asked.filter(({ pending }) => pending.call === null),
  ];
}
