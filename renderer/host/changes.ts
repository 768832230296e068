import { create } from "zustand";

const NONE = { licks: 0, mcp: 0, memories: 0, refinements: 0 };

/** What the host only says has changed: whatever shows it reads it again. */
type Topic = keyof typeof NONE;

const useCounts = create(() => NONE);

/** Rises with each change. */
export const useChanges = (topic: Topic) => useCounts((counts) => counts[topic]);

export function noteChange(topic: Topic): void {
  useCounts.setState((counts) => ({ [topic]: counts[topic] + 1 }));
}

/** Any change may have been missed while the host was away. */
export function noteAllChanged(): void {
  for (const topic of Object.keys(NONE) as Topic[]) noteChange(topic);
}
