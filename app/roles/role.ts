import type { ThinkingLevel } from "../contract/choices.ts";
import type { RoleFields } from "./fields.ts";
import { translateTools } from "./tools.ts";

/** What a role asks for. It grants nothing: whoever starts the scoop cuts it down to their own authority. */
export interface Role {
  name: string;
  description: string;
  prompt: string;
  systemPromptMode: "append" | "replace";
  /** Parlor's names; `offersTool` reads it. Absent: every tool that a scoop can have. */
  tools?: string[];
  /** From entries such as `Bash(git diff:*)`. Absent: no limit of the role's own. */
  allowedCommands?: string[];
  /** As written; `resolveModel` reads it. Absent: inherited. */
  model?: string;
  thinking?: ThinkingLevel;
  /** Its requests hold only about so many of its latest rounds. Absent: all. */
  keepRounds?: number;
  aliases: string[];
  writes: "nothing" | "own-folder" | "cone-folder";
  /** The file's path, or `built-in`. */
  source: string;
}

/** A role as it was written, before defaults and overrides. */
export interface Definition extends RoleFields {
  name: string;
  source: string;
}

export function toRole(definition: Definition): Role {
  const { name, source, description = "", systemPrompt: prompt = "", aliases = [] } = definition;
  const { tools, allowedCommands } = translateTools(definition.tools, definition.disallowedTools);
  const changesFiles = !tools || tools.includes("write") || tools.includes("edit");
  // A file that replaces the built-in worker is still the worker.
  const usualWrites = name === "worker" ? "cone-folder" : "own-folder";
  return {
    name,
    description,
    prompt,
    systemPromptMode: prompt ? (definition.systemPromptMode ?? "replace") : "append",
    tools,
    allowedCommands,
    model: definition.model?.name,
    thinking: definition.model?.thinking ?? definition.thinking,
    keepRounds: definition.keepRounds,
    aliases,
    writes: definition.writes ?? (changesFiles ? usualWrites : "nothing"),
    source,
  };
}
