export type LickAction = "confirm" | "dismiss";
export type Severity = "warn" | "error";

/** An event, or several merged, as an agent receives it. */
export interface Lick {
  id: string;
  channel: string;
  source: string;
  title: string;
  count: number;
  at: number;
  severity?: Severity;
  actions?: LickAction[];
  /** The task, or what happened. Always a single line, so that nothing in the body can pass for it. */
  line: string;
  body: string;
}

export interface LickBody {
  kind: "lick";
  /** The tag that the model reads. */
  text: string;
  lick: Lick;
}

/** A lick that stays pending until its agent or the user decides. Allowed is confirmed; denied is dismissed. */
export interface LickDecision {
  kind: "lick";
  summary: string;
  lick: string;
  actions: LickAction[];
}

/** `waiting`: behind a busy agent. `held`: for the next run, which it will not start. */
export type Fate = "waiting" | "held" | "ran" | "merged" | "repeat" | "withdrawn" | "refused";

export interface LoggedEvent extends Pick<Lick, "id" | "channel" | "source" | "title" | "count" | "at" | "line"> {
  severity: Severity | null;
  fate: Fate;
  /** Why it was refused or withdrawn, or which lick it merged into. */
  note: string | null;
  /** Null once the agent is deleted. */
  agent: string | null;
  /** Where it, or the lick that it merged into, reached the conversation. */
  entry: number | null;
  run: number | null;
  replayable: boolean;
}
