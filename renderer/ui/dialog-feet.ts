import { create } from "zustand";

/** The end of each open dialog, the front one last: a place for what must not be hidden behind it. */
export const useDialogFeet = create<HTMLElement[]>(() => []);

export function offerFoot(foot: HTMLDivElement): () => void {
  useDialogFeet.setState((feet) => [...feet, foot], true);
  return () => useDialogFeet.setState((feet) => feet.filter((other) => other !== foot), true);
}
