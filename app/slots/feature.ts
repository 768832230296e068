import { getAgent } from "../engine/agents.ts";
import { type Core, type Feature, isWithheld } from "../engine/core.ts";
import type { ToolGroup } from "../engine/tool.ts";
import { loadGroup } from "../engine/tool-groups.ts";
import type { Loading } from "./load.ts";
import { SLOT_GROUP } from "./slot.ts";
import { slotTools } from "./tools.ts";

const group: ToolGroup = {
  name: SLOT_GROUP,
  summary: "for files, folders and output too large to read",
  owns: (tool) => tool.startsWith("env_"),
  prepare: async () =>
    'A slot holds text outside the conversation. Load, peek to learn its shape, search, and read only what you need. The slot "transcript" is this conversation.',
};

/** The tools that work on slots, listed from the first request after an agent has one. */
export function slotsFeature(core: Core, loading: Loading): Feature {
  const { slots } = loading;
  const tools = slotTools(core, loading);
  return {
    tools: () => tools,
    groups: (agent) => (isWithheld(core, agent, "env_read") ? [] : [group]),
    beforeRound: ({ run: { agent }, signal }) =>
      slots.onceChanged(agent, () => loadGroup(core, { agent: getAgent(core, agent), signal }, SLOT_GROUP)),
    onPlaced({ agent, body }) {
      for (const { slot } of (body.kind === "user" && body.enclosures) || []) if (slot) slots.keep(agent, slot);
    },
    onForked: slots.onForked,
    onRunEnded: ({ agent }) => slots.onRunEnded(agent),
  };
}
