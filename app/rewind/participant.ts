import type { AgentRow } from "../store/agents.ts";

/** The turns that a rewind drops, or that a review looks at. */
export interface Turns {
  agent: AgentRow;
  /** The ids of their runs, oldest first. */
  runs: number[];
  /** Their calls, and by `Participant.callsOf` all that those set going. An input's `cause` is one of these. */
  calls: ReadonlySet<string>;
}

/**
 * Something besides conversation and files that a rewind takes back. `Taken` is stored as JSON, for Undo.
 * Nothing that a participant does may wake an agent.
 */
export interface Participant<Taken = unknown> {
  /** Names what it stored. */
  name: string;
  /** Other agents' calls that belong to these turns. Their changes to files are counted, reviewed and restored too. */
  callsOf?(turns: Turns): Iterable<string>;
  /** For the preview: "Stops scoop X." */
  plan(turns: Turns): string[];
  /** Part of the transaction that forks. `said` is for the notice: "Stopped scoop X." */
  apply(turns: Turns, confirmed?: boolean): { said: string[]; taken: Taken };
  /** Resolves when what `apply` stopped has ended. Only then are files looked at. Also asked after a crash. */
  quiet?(taken: Taken, closing: AbortSignal): Promise<unknown>;
  /** Part of the transaction that brings the conversation back. Returns sentences for the notice. */
  undo(taken: Taken, agent: AgentRow): string[];
}
