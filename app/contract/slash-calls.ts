import type { Agent } from "./agents.ts";
import { call, rowId, to } from "./call.ts";
import type { SentMessage, ToolSummary } from "./slash.ts";

export const slashCalls = {
  /** Stops a cone and empties its conversation. The old one is returned as an archived cone, unless it was empty. */
  "conversation.new": call({ to }).returns<{ past: Agent | null }>(),
  /** The user's newest message to this agent before `before`, in any of its conversations. */
  "conversation.lastSent": call({ to, before: rowId.optional() }).returns<SentMessage | null>(),
  /** All that the agent may call. */
  "conversation.tools": call({ to }).returns<ToolSummary[]>(),
};
