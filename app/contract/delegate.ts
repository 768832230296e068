import type { RunResult } from "./calls.ts";
import { DAY_MS } from "./durations.ts";
import type { ReportStatus } from "./scoops.ts";
import type { Spend } from "./usage.ts";

/** Together these keep the largest `agent` call within one line of the socket. */
export const MAX_IMAGES = 8;
export const MAX_IMAGES_BYTES = 9 * 1024 ** 2;
export const MAX_SCHEMA_CHARS = 100_000;
export const MAX_SYSTEM_PROMPT_CHARS = 100_000;
/** A week: below a timer's longest delay. */
export const MAX_WAIT_MS = 7 * DAY_MS;

/** Where a one-shot's Markdown transcript is left. */
export const TRANSCRIPT_PLACES = ["temp", "sessions", "nowhere"] as const;
export type TranscriptPlace = (typeof TRANSCRIPT_PLACES)[number];

export interface OneShotEnding extends RunResult {
  /** A path, unless none was wanted or it could not be written. */
  transcript?: string;
  /** Its own requests since it was last started. */
  usage: Spend;
}

export interface ScoopLine {
  id: string;
  handle: string;
  name: string;
  role: string | null;
  state: "working" | "idle" | "stopped";
}

export interface ScoopStatus extends ScoopLine {
  model: string | null;
  folder: string;
  /** What it waits for a person to settle. */
  waitingFor: string[];
  lastReport: { status: ReportStatus; path: string | null } | null;
}

export interface ScoopAnswer {
  handle: string;
  /** `idle`: it has never been given work. */
  status: ReportStatus | "unfinished" | "idle";
  answer: string;
  /** The named cause of a failure, such as `budget-usd`. */
  reason?: string;
}
