import { create } from "zustand";

/** Rises whenever the host says that instructions or refinements have changed. */
export const useRefineVersion = create<number>(() => 0);

export function noteRefineChange(): void {
  useRefineVersion.setState((version) => version + 1, true);
}
