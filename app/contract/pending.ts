import type { Agent } from "./agents.ts";
import type { Form, FormValues, Inquiry } from "./asking.ts";
import type { LickDecision } from "./licks.ts";
import type { NoteReview } from "./memory.ts";
import type { ProgramReview } from "./programs.ts";
import type { RefinementReview } from "./refine.ts";

/** Everything that waits on a person is one of these, settled by one call. */
export interface Pending {
  id: string;
  agent: string;
  /** The parked call, if it is one that asks. */
  call: string | null;
  question: Question;
  askedAt: number;
  /** When it settles itself as denied. Only in work that nobody is expected to watch. */
  expiresAt: number | null;
}

/** A scoop's question is its cone's too, so that it shows wherever the user is. */
export function concerns({ agent: asking }: Pending, agent: string, agents: ReadonlyMap<string, Agent>): boolean {
  return asking === agent || agents.get(asking)?.scoop?.cone === agent;
}

export function isEcho({ question }: Pending): boolean {
  return question.kind === "lick" && question.echo === true;
}

export type Question =
  Approval | PlanReview | CheckIn | LickDecision | NoteReview | ProgramReview | Inquiry | Form | RefinementReview;

export interface Approval {
  kind: "approval";
  /** One line, for a list or a notification. */
  summary: string;
  /** Why it needs a yes, as a sentence. */
  reason: string;
  action: Action;
  /** What "Always" may cover. The first is the default; with none, it can only be allowed once. */
  scopes: Scope[];
}

/** Exactly what will happen. */
export type Action =
  /** `unfenced`: it runs with all the user's rights. `writable`: a further folder that it may change, still fenced. */
  | { type: "command"; command: string; folder: string; network: boolean; unfenced: boolean; writable?: string }
  /** `path` is the real one, with links resolved; `patch` is as in a `change` detail. */
  | { type: "file"; access: "read" | "write"; path: string; patch?: string; cut?: true }
  | { type: "fetch"; url: string }
  /** `input` is its arguments, as JSON. */
  | { type: "mcp"; server: string; tool: string; input: string }
  /** Something done in the user's window. `terms` are its particulars, one a line. */
  | { type: "window"; summary: string; terms: string[] }
  /** A scoop, by its handle, that the user may still need. */
  | { type: "drop"; scoop: string }
  /** Every scoop that this reply starts with `network` gets it, for as long as it lives. */
  | { type: "scoops" };

export type Scope =
  | { type: "command"; command: string; network: boolean; unfenced: boolean }
  /** Every command of the cone may use the network. */
  | { type: "network" }
  | { type: "origin"; origin: string }
  /** Without `tool`, all of that server's. */
  | { type: "mcp"; server: string; tool?: string }
  | { type: "folder"; path: string; access: "read" | "write" };

export interface PlanReview {
  kind: "plan";
  summary: string;
  plan: string;
}

/** Whether work that may be going in circles should go on. A yes with `text` also steers it. */
export interface CheckIn {
  kind: "check-in";
  summary: string;
  reason: "max-rounds" | "root-rounds" | "repeated-failure";
}

export interface Answer {
  allowed: boolean;
  /** The index of the scope that is now always allowed. */
  always?: number;
  /** A note with a denial, the plan as the user edited it, or an answer in their own words. */
  text?: string;
  /** Of a question's choices. */
  chosen?: string[];
  /** Of a form's fields. */
  values?: FormValues;
  /** `message`: the user wrote to the agent instead, and `text` is what they wrote. */
  by: "user" | "agent" | "message" | "stop" | "expiry";
}
