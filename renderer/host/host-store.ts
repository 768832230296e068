import { create } from "zustand";
import type { Agent } from "../../app/contract/agents.ts";
import type { HostEvent, HostState } from "../../app/contract/events.ts";
import { call } from "./connection.ts";

/** Null until the first connection. It outlives a lost one, so the window keeps its picture. */
export const useHostStore = create<HostState | null>(() => null);

/** For components inside the shell, which is drawn only once the host's state has arrived. */
export function useHost<Value>(select: (host: HostState) => Value): Value {
  return useHostStore((host) => {
    if (!host) throw new Error("The host's state was read before it arrived.");
    return select(host);
  });
}

export function agentOnScreen(host: HostState): Agent | undefined {
  return host.agents.find((agent) => agent.id === host.activeCone);
}

export async function loadHost(): Promise<HostState> {
  const host = await call("host.open", {});
  useHostStore.setState(host, true);
  return host;
}

export function applyHostEvent(event: HostEvent): void {
  const host = useHostStore.getState();
  if (host) useHostStore.setState({ ...host, ...changeBy(event, host) });
}

function changeBy(event: HostEvent, { agents, spend, pending, grants }: HostState): Partial<HostState> {
  switch (event.type) {
    case "agent": {
      const index = agents.findIndex((agent) => agent.id === event.agent.id);
      return { agents: index < 0 ? [...agents, event.agent] : agents.with(index, event.agent) };
    }
    case "agent-deleted":
      return {
        agents: agents.filter((agent) => agent.id !== event.id),
        grants: grants.filter(({ agent }) => agent !== event.id),
      };
    case "active-cone":
      return { activeCone: event.id };
    case "asked":
      return { pending: [...pending, event.pending] };
    case "settled":
      return { pending: pending.filter(({ id }) => id !== event.id) };
    case "grants":
      return { grants: event.grants };
    case "trust":
      return { trust: event.trust };
    case "sandbox":
      return { sandbox: event.sandbox };
    case "spend":
      return { spend: { ...spend, [event.agent]: event.cost } };
    case "terminals":
      return { terminals: event.terminals };
    case "providers":
      return { providers: event.providers };
    case "memories":
    case "licks":
      return {};
    case "problems":
      return { problems: event.problems };
  }
}
