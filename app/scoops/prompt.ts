import { getAgent } from "../engine/agents.ts";
import type { Sections } from "../engine/core.ts";
import type { ScoopContext } from "./context.ts";
import { ownFolder } from "./folder.ts";
import { handleOf, type ScoopRow } from "./scoop-rows.ts";

export const DELEGATING =
  "Scoops are agents that you hand jobs to; each knows only its brief. Start them in one reply, call scoop_wait once and end your turn: a lick wakes you. Never poll.";

export function scoopSections({ core, home }: ScoopContext, { id, name, cone, depth, brief }: ScoopRow): Sections {
  const { role, reach } = brief;
  const identity = [
    `You are ${name} (${handleOf(id)}), a scoop working for the cone ${getAgent(core, cone).name}. Your own folder is ${ownFolder(home, id)}.`,
    "Your last message in each turn is your report, and all that the asker sees: make it complete, and lead with the answer.",
    depth === 0
      ? "Run what your report depends on in the foreground, with a long enough timeout."
      : "Your background commands end with your turn, so run what your report depends on in the foreground.",
    depth === 0 && 'On long work, tell of progress with `agent send parent "NOTE"` in bash.',
    reach.commands && `You may run only these commands: ${reach.commands.join(", ") || "none"}.`,
    brief.noEscalate
      ? "Whatever lies beyond your limits is denied."
      : "Going beyond your limits asks your cone, and you wait for the answer.",
  ];
  const section = role?.systemPromptMode === "replace" ? "conduct" : "role";
  return {
    [section]: role?.prompt,
    ...(brief.systemPrompt && { conduct: brief.systemPrompt }),
    scoop: identity.filter(Boolean).join("\n"),
  };
}
