import type { Core } from "../engine/core.ts";
import type { Home } from "../home.ts";
import type { AgentMemory } from "../memory/memory.ts";
import type { Skills } from "../skills/skills.ts";
import type { Instructions } from "./instructions.ts";
import type { Change, RefinementRows } from "./refinement-rows.ts";

export interface RefineContext {
  core: Core;
  home: Home;
  memories: AgentMemory["memories"];
  skills: Pick<Skills, "list">;
  instructions: Instructions;
  rows: RefinementRows;
}

export function labelOf({ target, name, before, after }: Change): string {
  if (target === "instructions") return "Standing instructions";
  if (target === "skill") return `${before === null ? "New skill" : "Skill"} ${name}`;
  return name === "" ? "New note" : `Note ${name}${after === null ? ", deleted" : ""}`;
}
