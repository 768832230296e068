import { create } from "zustand";
import type { Agent } from "../../app/contract/agents.ts";
import type { NewScoop } from "../scoops/new-scoop-dialog.tsx";
import { recall, remember } from "../ui/remembered.ts";

export type Overlay =
  | { type: "settings"; provider?: string; section?: string }
  | { type: "usage" }
  | { type: "needs-you" }
  | { type: "licks" }
  | { type: "shortcuts" }
  | { type: "rewind"; entry: number; edit: boolean }
  | { type: "search" }
  | { type: "goal" }
  | { type: "model-picker" }
  | { type: "rail" }
  | ({ type: "new-scoop" } & NewScoop)
  | { type: "rename-scoop"; scoop: Agent }
  | { type: "drop-scoop"; scoop: Agent }
  | { type: "new-cone" }
  | { type: "full-access"; cone: Agent }
  | { type: "instructions"; cone: Agent }
  | { type: "rename-cone"; cone: Agent }
  | { type: "delete-cone"; cone: Agent };

interface View {
  /** Whether there is room for the rail beside the chat. Without it, the rail is an overlay. */
  wide: boolean;
  railShown: boolean;
  overlay: Overlay | null;
}

/** The `wide` breakpoint in tokens.css. */
const wideWindow = matchMedia("(min-width: 45rem)");

export const useView = create<View>(() => ({
  wide: wideWindow.matches,
  railShown: recall("rail", true),
  overlay: null,
}));

wideWindow.addEventListener("change", ({ matches }) => {
  useView.setState({ wide: matches });
  closeDrawer();
});

export function openOverlay(overlay: Overlay): void {
  useView.setState({ overlay });
}

export function closeOverlay(): void {
  useView.setState({ overlay: null });
}

export function closeDrawer(): void {
  if (useView.getState().overlay?.type === "rail") closeOverlay();
}

export function toggleRail(): void {
  const { wide, railShown, overlay } = useView.getState();
  if (wide) {
    useView.setState({ railShown: !railShown });
    remember("rail", !railShown);
  } else if (!overlay) openOverlay({ type: "rail" });
  else closeDrawer();
}
