import { isInside, realOrSame } from "../policy/paths.ts";
import type { AgentRow } from "../store/agents.ts";

/** What licks need to know of an agent's authority. */
export interface Authority {
  mayRead(agent: AgentRow, path: string): boolean;
  mayWrite(agent: AgentRow, path: string): boolean;
  /** A scoop's cone; a cone itself. */
  coneOf(agent: AgentRow): string;
}

export function lickAuthority(): Authority {
  return {
    mayRead: ({ folder }, path) => isInside(realOrSame(folder), path),
    mayWrite: () => true,
    coneOf: ({ id }) => id,
  };
}
