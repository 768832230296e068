import { findAgent, findCone, findOpenAgent } from "../cones/cones.ts";
import { isAttachment, unsealed } from "../contract/enclosures.ts";
import { describeAgent, getAgent } from "../engine/agents.ts";
import { newestContext } from "../engine/briefing.ts";
import { toolsOf } from "../engine/core.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function slashHandlers({ core, rewinds, pastConversations }: Services): HandlersOf<"conversation"> {
  return {
    async "conversation.new"({ to }, { signal }) {
      const { id } = findOpenAgent(core, findCone(core, to).id);
      // Its notice belongs to the old conversation.
      const rewinding = rewinds.rewinder.settled(id);
      if (rewinding) await rewinding;
      const past = await pastConversations.startAnew(id, signal);
      return { past: past === null ? null : describeAgent(core, getAgent(core, past)) };
    },

    "conversation.lastSent"({ to, before = Number.MAX_SAFE_INTEGER }) {
      const found = core.store
        .sql<{ id: number }>(`
          SELECT id FROM inputs INDEXED BY inputs_from_user
          WHERE agent = ? AND sender = 'user' AND id < ? AND state != 'withdrawn' ORDER BY id DESC LIMIT 1`)
        .get(findAgent(core, to).id, before);
      const input = found && core.inputs.get(found.id);
      if (!input) return null;
      const { text, enclosures } = unsealed(input.body);
      return { id: input.id, text, enclosures: enclosures?.filter(isAttachment) };
    },

    "conversation.tools"({ to }) {
      const agent = findAgent(core, to);
      const loaded = newestContext(core, agent)?.groups ?? [];
      return toolsOf(core, agent).map(({ name, description, group }) => ({
        name,
        description,
        unloadedGroup: group && !loaded.includes(group) ? group : undefined,
      }));
    },
  };
}
