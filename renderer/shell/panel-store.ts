import { create } from "zustand";

/** What the side panel can show. A feature adds a case here and in side-panel.tsx. */
export type Panel =
  /** Without a name, the list of them. One that opens `unasked` leaves the focus where it is. */
  | { type: "sprinkles"; name?: string; unasked?: true }
  | { type: "review"; entry: number }
  | { type: "dropped"; notice: number };

/** It belongs to one agent's chat, and shows only beside that. */
export const usePanel = create<{ agent?: string; panel?: Panel }>(() => ({}));

let opener: Element | null = null;

export function openPanel(agent: string, panel: Panel): void {
  opener = document.activeElement;
  usePanel.setState({ agent, panel });
}

export function closePanel(): void {
  usePanel.setState({ panel: undefined });
  // In a narrow window the chat can take focus only once it shows again.
  requestAnimationFrame(() => opener instanceof HTMLElement && opener.focus());
}
