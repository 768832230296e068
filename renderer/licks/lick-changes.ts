import { create } from "zustand";

/** Counts the host's announcements, so that an open page knows to read again. */
export const useLickChanges = create(() => 0);

export function licksChanged(): void {
  useLickChanges.setState((count) => count + 1, true);
}
