import type { Agent } from "../contract/agents.ts";
import type { Mode } from "../contract/choices.ts";
import { ParlorError } from "../contract/errors.ts";
import type { AgentRow } from "../store/agents.ts";
import { failureOf, isOpen } from "../store/runs.ts";
import type { Core } from "./core.ts";
import { announceContext } from "./window.ts";

const HELD = "Nothing starts its work again until you retry or write to it.";

export function getAgent(core: Core, id: string): AgentRow {
  const agent = core.agents.get(id);
  if (!agent) throw new ParlorError("not-found", `The agent ${id} no longer exists.`);
  return agent;
}

/** A rewind holds every agent, but that needs nobody until work is kept waiting by it. */
function whyHeld(core: Core, { id, held, run }: AgentRow): string | undefined {
  if (!held) return undefined;
  return core.runs.get(run)?.state === "stopped" || core.inputs.queued(id).some(({ wakes }) => wakes)
    ? HELD
    : undefined;
}

export function describeAgent(core: Core, row: AgentRow): Agent {
  const { cone, head, held, run: runId, archived, modeAfterPlan, ...agent } = row;
  const run = core.runs.get(runId);
  const status = isOpen(run) ? "working" : run?.state === "failed" ? "failed" : "idle";
  const more = core.features.all("describe").map((describe) => describe(row));
  const halted = archived || status === "working" ? undefined : (failureOf(run)?.message ?? whyHeld(core, row));
  return Object.assign({ ...agent, archived: archived === 1, status }, halted && { halted }, ...more);
}

/** A scoop always has a fence. Where its cone has none, the cone can allow whatever the scoop asks for. */
export const scoopMode = (coneMode: Mode): Mode => (coneMode === "full" ? "auto" : coneMode);

/** Changes an agent's row, if there is anything to change, and tells clients how it stands. */
export function updateAgent(core: Core, id: string, change: Partial<Omit<AgentRow, "id">> = {}): Agent {
  core.agents.update(id, change);
  const row = getAgent(core, id);
  const agent = describeAgent(core, row);
  if (change.model) {
    announceContext(core, row);
    core.store.afterCommit(() => core.wake(id));
  }
  core.events.toHost({ type: "agent", agent });
  // A cone's mode governs its scoops, so that none is a way round it.
  if (change.mode)
    for (const scoop of core.agents.scoopIds(id)) {
      const mode = scoopMode(row.mode);
      // There may be thousands that were dropped, and no client follows those.
      if (getAgent(core, scoop).archived) core.agents.update(scoop, { mode });
      else updateAgent(core, scoop, { mode });
    }
  return agent;
}

/** An agent made before any provider was configured takes the default model as soon as there is one. */
export async function modelOf(core: Core, agent: AgentRow): Promise<string | null> {
  if (agent.model) return agent.model;
  const model = core.settings().model ?? (await core.models.defaultModel());
  if (!model) return null;
  return core.store.commit(() => getAgent(core, agent.id).model ?? updateAgent(core, agent.id, { model }).model);
}
