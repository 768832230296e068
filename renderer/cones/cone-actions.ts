import type { Agent } from "../../app/contract/agents.ts";
import type { CallInput } from "../../app/contract/calls.ts";
import { call } from "../host/connection.ts";
import { showScoop, useHostStore } from "../host/host-store.ts";
import { closeDrawer } from "../shell/view-store.ts";
import { attempt, showToast } from "../ui/toasts.tsx";

/** In the order of the rail and the picker. */
export function openCones(agents: Agent[]): Agent[] {
  return agents.filter((agent) => !agent.archived && !agent.scoop);
}

/** An archived cone is reopened. */
export async function selectCone(id: string): Promise<boolean> {
  closeDrawer();
  if (useHostStore.getState()?.activeCone === id) showScoop(undefined);
  return (await attempt(call("cones.use", { to: id }))) !== undefined;
}

export async function archiveCone(cone: Agent): Promise<void> {
  if (await attempt(call("cones.archive", { to: cone.id, archived: true })))
    showToast({ text: `Archived ${cone.name}.`, undo: () => selectCone(cone.id) });
}

export function configure(agent: Agent, change: CallInput<"agent.configure">): Promise<Agent | undefined> {
  return attempt(call("agent.configure", { to: agent.id, ...change }));
}
