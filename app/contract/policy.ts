import type { Scope } from "./pending.ts";

/** What a cone may do without asking again. */
export interface Grant {
  id: number;
  agent: string;
  scope: Scope;
  grantedAt: number;
}

/** Where it does not work, every command asks first and then runs unfenced. */
export interface SandboxState {
  works: boolean;
  /** Why not, and how to mend it. */
  problem?: string;
}
