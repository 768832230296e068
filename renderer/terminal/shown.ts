import { create } from "zustand";
import { focusComposer } from "../composer/drafts.ts";
import { useHostStore } from "../host/host-store.ts";
import { recall, remember } from "../ui/remembered.ts";

/** The cones whose panel is open. `wantsFocus` is for one that the user has just asked for. */
export const useTerminalShown = create(() => ({ cones: recall<string[]>("terminal.cones", []), wantsFocus: false }));

export function showTerminal(cone: string, shown: boolean): void {
  const cones = useTerminalShown.getState().cones.filter((other) => other !== cone);
  if (shown) cones.push(cone);
  useTerminalShown.setState({ cones, wantsFocus: shown });
  remember("terminal.cones", cones);
  if (!shown) focusComposer();
}

export function toggleTerminal(): void {
  const cone = useHostStore.getState()?.activeCone;
  if (cone) showTerminal(cone, !useTerminalShown.getState().cones.includes(cone));
}
