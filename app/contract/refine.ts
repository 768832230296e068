import type { OutsideText } from "./memory.ts";

/** They are in every request of their cone. */
export const MAX_INSTRUCTIONS_CHARS = 8_000;

/** All that a refinement can reach. Each is only text for a model to read. */
export const REFINABLE = ["note", "skill", "instructions"] as const;

/** What one refinement does to one thing, as the user sees it. */
export interface RefinedPart {
  target: (typeof REFINABLE)[number];
  /** "New note", "Skill deploying". */
  label: string;
  /** As in a `change` detail. */
  patch: string;
  reasons: { why: string; evidence: Evidence }[];
}

export interface Evidence {
  entry: number;
  /** "You", "A tool". */
  speaker: string;
  excerpt: string;
}

/** A refinement that waits for the user's yes. No call is parked on it. */
export interface RefinementReview {
  kind: "refinement";
  summary: string;
  refinement: number;
  parts: RefinedPart[];
  fedBy?: OutsideText;
}

/** One that was accepted. */
export interface Refinement {
  id: number;
  cone: string;
  summary: string;
  parts: RefinedPart[];
  acceptedAt: number;
  rolledBackAt: number | null;
}

/** What `/refine` says. */
export function refineRequest(focus: string): string {
  const request =
    'Look back over this conversation for what you should do differently from now on. Call load_tools with the group "refine", then propose it with refine. If there is nothing worth keeping, say so.';
  return focus.trim() ? `${request}\n\nAbove all: ${focus.trim()}` : request;
}
