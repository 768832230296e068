import { create } from "zustand";
import type { Agent } from "../../app/contract/agents.ts";
import type { HostEvent, HostState } from "../../app/contract/events.ts";
import { isStarting } from "../scoops/starting.ts";
import { byId } from "./agent-lookups.ts";
import { call } from "./connection.ts";

export interface WindowState extends HostState {
  /** The active cone's scoop that this window shows in its place. Only then is a dropped one among the `agents`. */
  shownScoop?: string;
  /** The agents of pages' side conversations, which are not among the `agents`. */
  zones: Agent[];
}

/** Null until the first connection. It outlives a lost one, so the window keeps its picture. */
export const useHostStore = create<WindowState | null>(() => null);

/** For components inside the shell, which is drawn only once the host's state has arrived. */
export function useHost<Value>(select: (host: WindowState) => Value): Value {
  return useHostStore((host) => {
    if (!host) throw new Error("The host's state was read before it arrived.");
    return select(host);
  });
}

export function coneOnScreen(host: HostState): Agent | undefined {
  return byId(host.agents).get(host.activeCone);
}

export function agentOnScreen(host: WindowState): Agent | undefined {
  const shown = byId(host.agents).get(host.shownScoop ?? "");
  return shown?.scoop?.cone === host.activeCone ? shown : coneOnScreen(host);
}

/** Without a scoop, the cone is on screen again. */
export function showScoop(scoop: Agent | undefined): void {
  const host = useHostStore.getState();
  if (host) useHostStore.setState(showing(host, scoop), true);
}

function showing(host: WindowState, scoop: Agent | undefined): WindowState {
  const present = host.agents.filter((agent) => !(agent.scoop && (agent.archived || isStarting(agent))));
  const isMissing = scoop && !present.some(({ id }) => id === scoop.id);
  return { ...host, agents: isMissing ? [...present, scoop] : present, shownScoop: scoop?.id };
}

export async function loadHost(): Promise<HostState> {
  const host = await call("host.open", {});
  const before = useHostStore.getState();
  const shown = before?.agents.find(({ id }) => id === before.shownScoop);
  const { agents = [], zones = [] } = Object.groupBy(host.agents, ({ zone }) => (zone ? "zones" : "agents"));
  // If the host no longer lists the shown scoop, it was dropped meanwhile.
  useHostStore.setState(
    showing({ ...host, agents, zones }, shown && { ...shown, archived: !isStarting(shown), status: "idle" }),
    true,
  );
  return host;
}

export function applyHostEvent(event: HostEvent): void {
  const host = useHostStore.getState();
  const change = host && changeBy(event, host);
  if (change) useHostStore.setState({ ...host, ...change });
}

function changeBy(
  event: HostEvent,
  { agents, zones, spend, pending, grants, activeCone, shownScoop }: WindowState,
): Partial<WindowState> | null {
  switch (event.type) {
    case "agent": {
      const { id, scoop, zone, archived } = event.agent;
      if (zone) return { zones: [...zones.filter((other) => other.id !== id), event.agent] };
      if (scoop && archived && id !== shownScoop)
        return byId(agents).has(id) ? { agents: agents.filter((agent) => agent.id !== id) } : null;
      const index = agents.findIndex((agent) => agent.id === event.agent.id);
      return { agents: index < 0 ? [...agents, event.agent] : agents.with(index, event.agent) };
    }
    case "agent-deleted":
      if (byId(zones).has(event.id)) return { zones: zones.filter(({ id }) => id !== event.id) };
      // A cone may go with thousands of dropped scoops, of which nothing is here.
      if (!byId(agents).has(event.id) && !grants.some(({ agent }) => agent === event.id)) return null;
      return {
        agents: agents.filter((agent) => agent.id !== event.id),
        pending: pending.filter(({ agent }) => agent !== event.id),
        grants: grants.filter(({ agent }) => agent !== event.id),
      };
    case "active-cone":
      return { activeCone: event.id, shownScoop: event.id === activeCone ? shownScoop : undefined };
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
    case "show-scoop":
      return { shownScoop: event.id };
    case "doings":
    case "notice":
    case "notice-withdrawn":
    case "memories":
    case "refinements":
    case "sprinkles":
    case "mcp":
    case "licks":
      return null;
    case "problems":
      return { problems: event.problems };
  }
}
