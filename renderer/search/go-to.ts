import type { Place } from "../chat/chat-state.ts";
import { showPlace } from "../chat/chat-store.ts";
import { call } from "../host/connection.ts";
import { useHostStore } from "../host/host-store.ts";
import { closeOverlay } from "../shell/view-store.ts";
import { attempt, showToast } from "../ui/toasts.tsx";

/** Opens a conversation at one of its entries. */
export async function goTo(agent: string, place: Place): Promise<void> {
  closeOverlay();
  const wasArchived = useHostStore.getState()?.agents.find(({ id }) => id === agent)?.archived;
  const cone = await attempt(call("cones.use", { to: agent }));
  if (!cone) return;
  const archiveAgain = () => attempt(call("cones.archive", { to: agent, archived: true }));
  if (wasArchived) showToast({ text: `Reopened ${cone.name}.`, undo: archiveAgain });
  await attempt(showPlace(agent, place));
}
