import { create } from "zustand";

/** Counts changes to any server, so that whatever shows one reads it again. */
export const useMcpChanges = create(() => 0);

export function noteMcpChange(): void {
  useMcpChanges.setState((changes) => changes + 1);
}
