import type { Agent } from "../../app/contract/agents.ts";
import type { CallInput } from "../../app/contract/calls.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { hasFiles, moveUploads, sendWhenReady, setWaiting } from "../attachments/uploading.ts";
import { takeText, typeDraft } from "../composer/drafts.ts";
import { moveDraft } from "../composer/outgoing.ts";
import { selectCone } from "../cones/cone-actions.ts";
import { call } from "../host/connection.ts";
import { showScoop, useHostStore } from "../host/host-store.ts";
import { closeDrawer, openOverlay } from "../shell/view-store.ts";
import { attempt } from "../ui/toasts.tsx";
import { showZone } from "../zones/shown.ts";
import { standIn } from "./starting.ts";

export type Wishes = Omit<CallInput<"scoops.spawn">, "to">;

/** Puts any agent on screen, a dropped scoop too. Resolves with whether there is such an agent. */
export async function openAgent(id: string): Promise<boolean> {
  const zone = useHostStore.getState()?.zones.find((one) => one.id === id)?.zone;
  if (zone) return selectCone(zone.cone).finally(() => showZone(zone.page));
  const known = useHostStore.getState()?.agents.find((agent) => agent.id === id);
  const agent = known ?? (await attempt(call("scoops.get", { to: id })));
  if (!agent) return false;
  if (!agent.scoop) return selectCone(id);
  closeDrawer();
  const { cone } = agent.scoop;
  if (useHostStore.getState()?.activeCone !== cone && !(await selectCone(cone))) return false;
  showScoop(useHostStore.getState()?.agents.find((now) => now.id === id) ?? agent);
  return true;
}

/**
 * The new scoop is on screen at once. What is typed or attached meanwhile goes on to it, or back to the form if it is
 * refused. `refused` stood in for it last time, and holds the files.
 */
export async function spawnScoop(cone: Agent, asked: Wishes, refused?: Agent): Promise<void> {
  const starting = standIn(cone, asked);
  const isShown = () => useHostStore.getState()?.shownScoop === starting.id;
  const goesWithFiles = refused && hasFiles(refused);
  const wishes = goesWithFiles ? { ...asked, prompt: undefined } : asked;
  if (goesWithFiles) handOver(refused, starting);
  if (goesWithFiles && asked.prompt?.trim()) {
    typeDraft(starting, asked.prompt);
    sendWhenReady(starting, "steer");
  }
  showScoop(starting);
  try {
    const { id } = await call("scoops.spawn", { to: cone.id, ...wishes });
    const scoop = useHostStore.getState()?.agents.find((agent) => agent.id === id);
    if (scoop) handOver(starting, scoop);
    if (isShown()) showScoop(scoop);
  } catch (error) {
    setWaiting(starting, undefined);
    const prompt = [wishes.prompt, takeText(starting)].filter(Boolean).join("\n\n");
    if (isShown()) showScoop(undefined);
    const cause = messageOf(error);
    openOverlay({ type: "new-scoop", cone, refused: { wishes: { ...wishes, prompt }, cause, standIn: starting } });
  }
}

function handOver(from: Agent, to: Agent): void {
  moveDraft(from, to);
  moveUploads(from, to);
}
