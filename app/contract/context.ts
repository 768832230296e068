/** What the next request is made of, in tokens. The parts are estimates, scaled to add up to its size. */
export type ContextParts = Record<"instructions" | "summary" | "messages" | "results" | "images", number>;

export interface ContextBreakdown {
  parts: ContextParts;
  /** The model's whole window, where it is known. */
  window: number | null;
  compacts: boolean;
}

/** `waiting`: the summary is written, and lands before the agent's next request. */
export interface Compacted {
  outcome: "compacted" | "waiting" | "too-short";
  tokensBefore: number;
  tokensAfter: number;
}
