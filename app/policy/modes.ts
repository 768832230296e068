import type { Agent } from "../contract/agents.ts";
import type { Mode } from "../contract/choices.ts";
import { getAgent, updateAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import type { Home } from "../home.ts";
import type { AgentRow } from "../store/agents.ts";
import { isInside, realOrSame } from "./paths.ts";

export type Modes = Pick<AgentRow, "mode" | "modeAfterPlan">;

/** A fence around everything that a person owns keeps little safe. */
function holdsHome(folder: string, home: Home): boolean {
  return isInside(realOrSame(folder), realOrSame(home.user));
}

/** From the settings, never from another cone: `full` is chosen for one cone at a time. */
export function startingModes(preferred: Mode, folder: string, home: Home): Modes {
  const working = holdsHome(folder, home) ? "ask" : preferred === "plan" ? "auto" : preferred;
  return { mode: preferred === "plan" ? "plan" : working, modeAfterPlan: working };
}

/** An agent's modes once the user has chosen a mode, a folder or both. A mode chosen outright stands. */
export function changedModes(agent: Modes, { mode, folder }: { mode?: Mode; folder?: string }, home: Home): Modes {
  const present = agent.mode === "plan" ? agent.modeAfterPlan : agent.mode;
  const fitting = present === "auto" && folder !== undefined && holdsHome(folder, home) ? "ask" : present;
  const working = mode === undefined || mode === "plan" ? fitting : mode;
  return { mode: (mode ?? agent.mode) === "plan" ? "plan" : working, modeAfterPlan: working };
}

/** Returns to the mode that the agent had before `plan`. In any other mode it changes nothing. */
export function leavePlanMode(core: Core, id: string): Agent {
  const { mode, modeAfterPlan } = getAgent(core, id);
  return updateAgent(core, id, mode === "plan" ? { mode: modeAfterPlan } : {});
}
