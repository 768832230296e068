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
  /** The task, or what happened, as a person reads it. Always a single line, so that nothing in the body can pass for it. */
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
  body?: string;
  actions: LickAction[];
  /** The user is asked the same by another question, and is shown only that one. */
  echo?: true;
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

/** What licks/ can set up, each by the name of its channel. */
export const TRIGGER_NOUNS = { cron: "schedule", fswatch: "watch", webhook: "webhook" } as const;
export type TriggerKind = keyof typeof TRIGGER_NOUNS;

export const DEBOUNCE_MS = { min: 100, usual: 500, max: 60_000 };

/** `stop`: by `parlor stop --all`. `loop`: it only fed itself. `unapproved`: an agent asked for more than it may. */
export type Pause = "user" | "stop" | "loop" | "unapproved";

export interface ListedTrigger {
  name: string;
  agent: string;
  target: string;
  message: string;
  paused: Pause | null;
}

export interface LickList {
  /** `next` is ISO 8601, and null while it is paused. */
  cron: (ListedTrigger & { schedule: string; next: string | null })[];
  /** `path` is absolute, and `typedPath` as the file has it. */
  watches: (ListedTrigger & { path: string; typedPath: string; glob: string; debounce: number; removals: boolean })[];
  /** `url` is null while the port cannot be had. */
  webhooks: (ListedTrigger & { url: string | null; signed: boolean })[];
  commands: BackgroundCommand[];
  problems: string[];
}

export interface BackgroundCommand {
  id: string;
  agent: string;
  command: string;
  /** The file that its output goes to. */
  output: string;
  startedAt: number;
}
