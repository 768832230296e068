import type { Delivery } from "./agents.ts";
import type { Sealed } from "./enclosures.ts";
import type { LickBody } from "./licks.ts";
import type { AgendaBody, OutsideText } from "./memory.ts";
import type { Answer, CheckIn, Question } from "./pending.ts";
import type { ProgramView } from "./programs.ts";
import type { RewindMark } from "./rewind.ts";
import type { Sender } from "./scoops.ts";
import type { Cost, Measure, Raise } from "./usage.ts";

/** An immutable step of a conversation. Ids rise along a branch and are never reused. */
export type Entry<Body = EntryBody> = Body & { id: number; run: number | null; at: number };

export type EntryBody =
  InputBody | AssistantBody | ResultBody | SettledBody | SummaryBody | AgendaBody | NoticeBody | EndBody;

/** What an input becomes. The model reads its `text` as a user message. */
export type InputBody = UserBody | LickBody;

export interface UserBody {
  kind: "user";
  text: string;
  /** For a skill or an MCP prompt: what the model reads in place of `text`, which is the command as typed. */
  expansion?: string;
  /** How it reached a busy agent; absent when the agent was idle. */
  delivery?: Delivery;
  from?: Sender;
  enclosures?: Sealed[];
}

export interface AssistantBody<Block = ReplyBlock> {
  kind: "assistant";
  model: string;
  blocks: Block[];
  /** `interrupted`, by a crash or a dropped stream, is only shown: the model is asked again. */
  incomplete?: "length" | "stopped" | "interrupted" | "refused";
}

export type ReplyBlock = { type: "text"; text: string } | { type: "thinking"; text: string } | CallBlock;

export interface CallBlock {
  type: "call";
  name: string;
  /** As the model wrote it, so of any shape; null when it was cut short or was not JSON. */
  input: unknown;
}

/** A call is named by its place. Providers' own ids repeat, go missing and change with the provider. */
export function callId(assistantEntry: number, blockIndex: number): string {
  return `${assistantEntry}.${blockIndex}`;
}

export function replyOf(call: string): number {
  return Number.parseInt(call, 10);
}

export function blockIndexOf(call: string): number {
  return Number(call.split(".")[1]);
}

export interface ResultBody {
  kind: "result";
  call: string;
  /** What the model reads. */
  text: string;
  images?: ImageRef[];
  status: "ok" | "error" | "stopped";
  /** What the window adds; never sent to a model. */
  detail?: ResultDetail;
}

export interface ImageRef {
  blob: string;
  mediaType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
}

export type ResultDetail =
  /** `patch` is unified hunks without file headers; `cut` when it was too long to keep whole. */
  | { type: "change"; path: string; created: boolean; added: number; removed: number; patch: string; cut?: true }
  | { type: "command"; exitCode: number | null; durationMs: number }
  | { type: "recalled" }
  /** The bytes of a slot that were read. */
  | { type: "stretch"; slot: string; start: number; end: number }
  | ({ type: "program" } & ProgramView)
  | { type: "matches"; count: number };

/** How a question to a person ended. The model learns it from the call's result. */
export interface SettledBody {
  kind: "settled";
  pending: string;
  call: string | null;
  question: Question;
  answer: Answer;
}

/** Stands in, for the model only, for its branch up to and including `through`. */
export interface SummaryBody {
  kind: "summary";
  /** All that the model reads in their place. */
  text: string;
  through: number;
  rounds: number;
  /** The summarising call failed, so this is only an outline. */
  mechanical: boolean;
  /** Nothing was summarised: the agent's role keeps only its latest rounds. */
  trimmed?: true;
  // What the next summary carries on from.
  prose: string;
  first: number | null;
  latest: number | null;
  fedBy?: OutsideText;
  /** The newest messages with snapshots. */
  pointing?: number[];
  index: IndexedSpan[];
}

export interface IndexedSpan {
  from: number;
  to: number;
  label: string;
}

/** A sentence for the user, never sent to a model. */
export interface NoticeBody {
  kind: "notice";
  text: string;
  rewind?: RewindMark;
  /** The turns before it were another cone's, so they cannot be retried, nor their rewind undone. */
  branched?: true;
}

/** Closes a run. Retry reopens the same run, which then ends again. */
export interface EndBody {
  kind: "end";
  outcome: "done" | "stopped" | "failed";
  failure?: Failure;
  /** Without the time that it waited for a person, or that Parlor was closed. */
  workedMs: number;
  steps: number;
  filesChanged: number;
  /** The journal failed to record some of what it did to files. */
  unrestorable?: true;
  /** Of this agent's requests in the run, summaries included. */
  cost: Cost;
}

export interface Failure {
  /** A plain sentence or two: what happened and what to do. */
  message: string;
  /** The provider's own words, or what a budget left undone. */
  detail?: string;
  remedy: "retry" | "continue" | "settings" | "model" | "drop-turn" | "raise";
  /** For scripts, where a budget or a limit is what ended the run. */
  reason?: `budget-${Measure}` | CheckIn["reason"];
  raise?: Raise;
}
