import { numberedName } from "../../app/contract/scoops.ts";
import { byId } from "../host/agent-lookups.ts";
import { useHost } from "../host/host-store.ts";

/** Nothing, for an agent that the window does not hold. */
export function useAgentName(id: string | null): string | undefined {
  return useHost(({ agents }) => {
    const agent = byId(agents).get(id ?? "");
    return agent && numberedName(agent);
  });
}
