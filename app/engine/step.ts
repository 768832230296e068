import type { AgentRow } from "../store/agents.ts";
import type { RunRow } from "../store/runs.ts";
import type { Live } from "./activity.ts";
import type { Core } from "./core.ts";

/** What one step of a run works with. The rows are as they were when the step began. */
export interface Step {
  core: Core;
  agent: AgentRow;
  run: RunRow;
  live: Live;
  /** Aborted by Stop, and when the host closes. */
  signal: AbortSignal;
  /** Aborted when the host closes. Whatever that cuts short is left for the next start to recover. */
  closing: AbortSignal;
  /** Commits a change. On a full disk it waits for room, so `change` may run more than once. */
  save<Result>(change: () => Result): Promise<Result>;
}
