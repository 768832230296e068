import { create } from "zustand";

/** Counts the host's changes to its notes, so that a list on screen knows to read them again. */
export const useMemoryChanges = create<number>(() => 0);

export function noteMemoryChange(): void {
  useMemoryChanges.setState((changes) => changes + 1);
}
