import type { Obstacle } from "../../app/contract/agents.ts";

/** Short enough for the rail, and then why. */
export const WAITING: Record<Obstacle, { words: string; why: string }> = {
  budget: { words: "Waiting for budget", why: "Other agents' open requests have reserved what is left." },
  provider: { words: "Waiting its turn", why: "The provider takes no more requests at once for now." },
  summary: { words: "Compacting", why: "The next request fits once the summary is written." },
};
