import type { Agent } from "./agents.ts";

/** Frames are served from here, outside the address that holds the access token. */
export const FRAMES_PATH = "/frames/";
/** A page of Parlor's own, which finds out whether the browser can confine the others. */
export const FRAME_PROBE_PATH = `${FRAMES_PATH}probe`;
/** Forms are allowed only so that their `submit` event fires: the frame's policy gives them nowhere to go. */
export const FRAME_SANDBOX = "allow-scripts allow-forms";

/** Enough for a long list or a form. Each change is a flush to disk. */
export const MAX_STATE_CHARS = 100_000;
/** What one press may put before a model. */
export const MAX_SENT_CHARS = 20_000;
export const MAX_FAULT_CHARS = 500;

export interface Sprinkle {
  /** Its folder in shared/sprinkles. */
  name: string;
  /** Null if that was deleted, or if no single agent can be said to have made it. */
  owner: string | null;
  /** The names of agents that may have changed it, and that the user has not allowed to. */
  strangers: string[];
  /** Grows with each change to its files or its owner. */
  revision: number;
  /** Why it cannot be shown. */
  problem: string | null;
}

/** Why a page may not send or ask, if it may not. */
export function whySilent(
  owner: Pick<Agent, "name"> | undefined,
  strangers: Sprinkle["strangers"],
): string | undefined {
  if (!owner) return "It belongs to no agent that is at work, so it can send nothing.";
  if (strangers.length === 0) return undefined;
  return `${strangers.join(" or ")} may have changed it, so it can send nothing to ${owner.name}.`;
}

export function droppingSilences(scoop: string, sprinkles: string[]): string {
  const which = sprinkles.length > 1 ? "sprinkles" : "sprinkle";
  return `${scoop} owns the open ${which} ${sprinkles.join(", ")}, whose buttons will then wake nobody.`;
}
