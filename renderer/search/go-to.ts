import type { Place } from "../chat/chat-state.ts";
import { showPlace } from "../chat/chat-store.ts";
import { call } from "../host/connection.ts";
import { useHostStore } from "../host/host-store.ts";
import { openAgent } from "../scoops/scoop-actions.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { attempt, showToast } from "../ui/toasts.tsx";

/** Opens a conversation at one of its entries. */
export async function goTo(agent: string, place: Place): Promise<void> {
  closeOverlay();
  const before = useHostStore.getState()?.agents;
  if (!(await openAgent(agent))) return;
  const cone = before?.find(({ id }) => id === useHostStore.getState()?.activeCone);
  const archiveAgain = () => attempt(call("cones.archive", { to: cone?.id, archived: true }));
  if (cone?.archived) showToast({ text: `Reopened ${cone.name}.`, undo: archiveAgain });
  await attempt(showPlace(agent, place));
}
