import { isInside } from "../policy/paths.ts";
import type { Policy } from "../policy/policy.ts";
import type { AgentRow } from "../store/agents.ts";

/** What licks need to know of the policy. */
export type Authority = Pick<Policy, "sight" | "authority" | "outreaches">;

/** A cone always counts: a command of its own may date from another mode, or have been let out of the fence. */
export function couldWrite({ authority }: Authority, agent: AgentRow, path: string): boolean {
  if (agent.cone === null || agent.mode === "full") return true;
  return authority(agent).writable.some((folder) => isInside(folder, path));
}
