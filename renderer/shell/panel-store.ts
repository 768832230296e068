import { create } from "zustand";
import type { Sealed } from "../../app/contract/enclosures.ts";
import type { Reference } from "../../app/contract/references.ts";

/** What the side panel can show. A feature adds a case here and in side-panel.tsx. */
export type Panel =
  | { type: "preview"; path: string; line?: number }
  /** Without a name, the list of them. One that opens `unasked` leaves the focus where it is. */
  | { type: "sprinkles"; name?: string; unasked?: true }
  | { type: "snapshot"; reference: Sealed<Reference> }
  | { type: "review"; entry: number }
  | { type: "dropped"; notice: number };

/** It belongs to one agent's chat, and shows only beside that. */
export const usePanel = create<{ agent?: string; panel?: Panel }>(() => ({}));

let opener: Element | null = null;

export function openPanel(agent: string, panel: Panel): void {
  // What the panel itself opens goes back to where the panel was opened from.
  if (!document.activeElement?.closest("aside")) opener = document.activeElement;
  usePanel.setState({ agent, panel });
}

export function closePanel(): void {
  usePanel.setState({ panel: undefined });
  // In a narrow window the chat can take focus only once it shows again.
  requestAnimationFrame(() => opener instanceof HTMLElement && opener.focus());
}
