import type { Agent } from "../../app/contract/agents.ts";
import { call } from "../host/connection.ts";
import { attempt } from "../ui/toasts.tsx";
import { focusComposer } from "./drafts.ts";

export async function stopAgent(agent: Agent): Promise<void> {
  if (await attempt(call("agent.stop", { to: agent.id }))) focusComposer();
}
