import type { Agent } from "../../app/contract/agents.ts";
import { addToDraft, takeFromDraft } from "../composer/drafts.ts";
import { selectCone } from "../cones/cone-actions.ts";
import { call } from "../host/connection.ts";
import { attempt } from "../ui/toasts.tsx";

export async function branchAt(agent: Agent, entry: number): Promise<void> {
  const branched = await attempt(call("rewind.branch", { to: agent.id, entry }));
  if (!branched) return;
  await selectCone(branched.cone.id);
  addToDraft(branched.cone, branched.prompt.text, branched.prompt.enclosures);
}

export async function undoRewind(agent: Agent): Promise<void> {
  const undone = await attempt(call("rewind.undo", { to: agent.id }));
  if (undone) takeFromDraft(agent, undone.prompt);
}
