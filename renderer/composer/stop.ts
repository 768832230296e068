import type { Agent } from "../../app/contract/agents.ts";
import { call } from "../host/connection.ts";
import { attempt } from "../ui/toasts.tsx";
import { addToDraft } from "./drafts.ts";

export async function stopAgent(agent: Agent): Promise<void> {
  const stopped = await attempt(call("agent.stop", { to: agent.id }));
  if (stopped) addToDraft(agent, stopped.withdrawn.join("\n\n"));
}
