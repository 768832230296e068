import type { Mode, ThinkingLevel } from "./choices.ts";
import type { Message } from "./enclosures.ts";
import type { ProgramView } from "./programs.ts";
import type { ScoopFacts } from "./scoops.ts";
import type { ZoneFacts } from "./zones.ts";

/** `failed` lasts from a failed run until Retry, a fork or the next message. */
export type AgentStatus = "idle" | "working" | "failed";

export interface Agent {
  id: string;
  name: string;
  folder: string;
  /** `provider/model`; null while no provider is configured. */
  model: string | null;
  thinking: ThinkingLevel;
  mode: Mode;
  status: AgentStatus;
  /** Why it waits for the user to retry or write: it has failed, or is held. */
  halted?: string;
  /** Its schedules, watches and webhooks start no run until the user writes or lets them. */
  licksHeld?: true;
  archived: boolean;
  createdAt: number;
  /** Absent for a cone. A dropped scoop is `archived`. */
  scoop?: ScoopFacts;
  zone?: ZoneFacts;
}

/** A steer is read once the running tools finish; a follow-up waits for the run's end. */
export type Delivery = "steer" | "follow-up";

export interface QueuedInput extends Message {
  id: number;
  delivery: Delivery;
  /** Waits for Retry or the user's next message, because only they can mend the last failure. */
  held: boolean;
}

/** A withdrawn message on its way back to the composer. It is offered until `input.collect` names it. */
export type ReturnedInput = Pick<QueuedInput, "id" | keyof Message>;

/** What an agent is doing this instant. None of it is in the transcript yet. */
export interface Activity {
  run: number;
  /** As if it had never paused, so that the time since is the time worked. Null while it is paused. */
  startedAt: number | null;
  /** The reply so far. */
  draft: DraftBlock[];
  /** Calls that have started, by call id, each with the end of its output so far. */
  running: Record<string, string>;
  /** For those of them that report it. */
  progress: Record<string, Progress>;
  retry: RetryCountdown | null;
  waitsFor: Obstacle | null;
}

/** What keeps an agent's next request from leaving. */
export type Obstacle = "budget" | "provider" | "summary";

export interface Progress {
  message?: string;
  done: number;
  total?: number;
  program?: ProgramView;
}

/** For a call, `text` is the tool's name: its arguments are still arriving. */
export interface DraftBlock {
  type: "text" | "thinking" | "call";
  text: string;
}

export interface RetryCountdown {
  attempt: number;
  attempts: number;
  at: number;
  reason: string;
}
