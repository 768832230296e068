import { ParlorError } from "../contract/errors.ts";
import { isOpen, type RunRow } from "../store/runs.ts";
import { getAgent, updateAgent } from "./agents.ts";
import type { Core } from "./core.ts";
import { append } from "./transcript.ts";

/** Puts an agent back as it was just before a run. The dropped entries stay stored. */
function forkBefore(core: Core, run: RunRow): void {
  const { base, previous, model, thinking } = run;
  updateAgent(core, run.agent, { head: base, run: previous, model: model ?? undefined, thinking });
  core.events.toChat(run.agent, () => ({ type: "forked" }));
  for (const feature of core.features) feature.onForked?.(run.agent);
}

/** Returns what the user said in the dropped turn. */
export function dropLastTurn(core: Core, agent: string): string {
  const run = core.runs.latest(agent);
  const { name } = getAgent(core, agent);
  if (!run) throw new ParlorError("refused", `${name} has no turn to drop.`);
  if (isOpen(run)) throw new ParlorError("refused", `${name} is still working. Stop it first.`);
  forkBefore(core, run);
  append(core, agent, { kind: "notice", text: "Dropped the last turn. Files that it changed stay as they are." });
  const said = core.inputs.placedIn(run.id).filter(({ sender }) => sender === "user");
  return said.map(({ body }) => body.text).join("\n\n");
}
