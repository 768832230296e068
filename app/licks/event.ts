import type { LickAction, Severity } from "../contract/licks.ts";
import type { Answer } from "../contract/pending.ts";
import type { Submission } from "../engine/inbox.ts";

export type PathChange = [path: string, change: "changed" | "gone"];

/** What an event says. It is stored whole, and a replay raises it again. */
export interface Content extends Pick<Submission, "cause" | "chain"> {
  title: string;
  /** The task, or what happened. Line breaks become spaces. */
  line: string;
  /** What a person reads in place of a line that speaks to the model. */
  shown?: string;
  body?: string;
  severity?: Severity;
  /** How many events it stands for. Default: 1. */
  count?: number;
  paths?: PathChange[];
  /** Paths that were too many to keep. */
  morePaths?: number;
  /** It stays a lick of its own, even on a channel that merges. */
  alone?: true;
  /** A file that holds the rest of a body that was cut. It is removed when the event leaves the log. */
  overflow?: { path: string; bytes: number };
  /** For the channel's own handlers; never shown. JSON. */
  data?: unknown;
}

/** Without a `chain`, an event begins one whose origin is `<channel>:<source>`. */
export interface LickEvent extends Content {
  agent: string;
  source: string;
  /** A second event with this id from the same source is logged as a repeat, and not delivered. */
  eventId?: string;
  /** It joins the next run, and starts none. */
  quiet?: boolean;
}

export interface Decision extends Pick<Answer, "by" | "text"> {
  agent: string;
  source: string;
  data: unknown;
}

/**
 * Part of the transaction that settles the lick. What it returns is told to the agent; a `ParlorError` refuses
 * the decision and leaves the lick pending. A fork can undo a decision, so it may be called again for one lick.
 */
type Decide = (decision: Decision) => string | undefined;

/** With a handler, each of the channel's licks offers that action, and stays pending until it is decided. */
export interface ChannelRules extends Partial<Record<LickAction, Decide>> {
  /** Its decisions repeat, for the agent, a question that the user already has. */
  echo?: true;
  /** Events that arrive behind a waiting lick accumulate in one successor. */
  merges?: true;
  /** Stop holds its waiting licks for the next run. Otherwise it withdraws them. */
  survivesStop?: true;
}

export function actionsOf(rules: ChannelRules): LickAction[] {
  return (["confirm", "dismiss"] as const).filter((action) => rules[action]);
}
