import { shareCopies } from "../attachments/shared-copies.ts";
import type { Agent } from "../contract/agents.ts";
import { MAX_NAME_CHARS } from "../contract/limits.ts";
import { updateAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { branchOff, type Position } from "../engine/fork.ts";
import type { Home } from "../home.ts";
import type { AgentRow } from "../store/agents.ts";
import { createCone } from "./cones.ts";

/** A new cone like `original`, whose conversation is the original's up to a position. */
export function branchCone(
  core: Core,
  home: Home,
  { id: original, folder, model, thinking, mode, modeAfterPlan }: AgentRow,
  { name, position }: { name: string; position: Position },
): Agent {
  const { id } = createCone(core, home, name, { folder, model, thinking });
  branchOff(core, id, position);
  // So that it overwrites no file that has changed since its conversation read it.
  core.store.sql("INSERT INTO seen_files SELECT ?, path, version FROM seen_files WHERE agent = ?").run(id, original);
  if (position.head !== null) shareCopies(home, original, id);
  return updateAgent(core, id, { mode, modeAfterPlan });
}

/** The stem, cut to fit, with the first suffix that no agent has taken. */
export function freeName(core: Core, stem: string, suffixOf: (number: number) => string): string {
  const taken = new Set(core.agents.all().map(({ name }) => name.toLowerCase()));
  const letters = [...stem.toWellFormed().normalize()];
  for (let number = 1; ; number++) {
    const suffix = suffixOf(number);
    const name = `${letters
      .slice(0, MAX_NAME_CHARS - suffix.length)
      .join("")
      .trimEnd()}${suffix}`;
    if (!taken.has(name.toLowerCase())) return name;
  }
}
