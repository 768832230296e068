import type { Cost } from "./usage.ts";

export const OPS = ["chunk", "grep", "select", "stat", "peek", "map", "reduce", "answer"] as const;
export type Op = (typeof OPS)[number];

/** How a program stands, while it runs and once it has ended. */
export interface ProgramView {
  steps: StepView[];
  /** Of its own requests and its scoops'. */
  cost: Cost;
  /** Once it has an answer. `narrowed`: the plan left out some input. `partial`: some work failed. */
  coverage?: "whole" | "narrowed" | "partial";
}

export interface StepView {
  op: Op;
  name: string;
  state: "waiting" | "running" | "done" | "failed" | "stopped";
  /** Pieces, for the steps that ask a model. `done` includes `failed`. */
  count?: { done: number; failed: number; total: number };
  /** What it covered, or what it is waiting for. */
  note?: string;
}

/** Whether a program may go past a limit. */
export interface ProgramReview {
  kind: "program";
  summary: string;
  /** Which limit it is past, as a sentence. */
  reason: string;
  /** A line for each step. */
  steps: string[];
  /** What is still to come, by estimate. `usd` is null if a price is unknown. */
  forecast: Forecast;
  /** A yes allows this many model calls in all. */
  allows: number;
}

export interface Forecast {
  calls: number;
  inputTokens: number;
  usd: number | null;
}
