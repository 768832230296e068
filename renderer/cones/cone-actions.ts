import type { Agent } from "../../app/contract/agents.ts";
import type { CallInput } from "../../app/contract/calls.ts";
import { call } from "../host/connection.ts";
import { closeDrawer } from "../shell/view-store.ts";
import { attempt, showToast } from "../ui/toasts.tsx";

/** In the order of the rail, the picker and Mod+1–9. */
export function openCones(agents: Agent[]): Agent[] {
  return agents.filter((agent) => !agent.archived);
}

/** An archived cone is reopened. */
export async function selectCone(id: string): Promise<void> {
  closeDrawer();
  await attempt(call("cones.use", { to: id }));
}

export async function archiveCone(cone: Agent): Promise<void> {
  if (await attempt(call("cones.archive", { to: cone.id, archived: true })))
    showToast({ text: `Archived ${cone.name}.`, undo: () => selectCone(cone.id) });
}

export function configure(agent: Agent, change: CallInput<"agent.configure">): Promise<Agent | undefined> {
  return attempt(call("agent.configure", { to: agent.id, ...change }));
}
