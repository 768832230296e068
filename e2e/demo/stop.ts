import type { Responder, Step } from "../scripted-model/index.ts";

/** One feature's part of the tour, played in answer to one message. */
export interface Stop {
  title: string;
  /** The model's replies in order. All but the last make calls. */
  steps: (Step | Responder)[];
}
