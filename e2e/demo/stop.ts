import type { ReplyStep, Responder, SeenRequest, Step } from "../scripted-model/index.ts";

/** One feature's part of the tour, played in answer to one message. */
export interface Stop {
  title: string;
  /** The model's replies in order. All but the last make calls, or end a turn that a lick follows. */
  steps: (Step | Responder)[];
  /** Answers for any scoop. */
  scoop?(request: SeenRequest): ReplyStep;
}
