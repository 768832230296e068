import { Blocks, BookOpen, type LucideIcon } from "lucide-react";
import type { Agent } from "../../app/contract/agents.ts";
import { commandOfPrompt } from "../../app/contract/slash.ts";
import { call } from "../host/connection.ts";
import { builtInNamed } from "./built-ins.ts";

/** A skill or an MCP prompt. It is sent as typed, and the host expands it. */
export interface Installed {
  name: string;
  hint?: string;
  description: string;
  icon: LucideIcon;
  group: "Skills" | "MCP prompts";
  needsArgs?: boolean;
}

let last: { agent: string; names: string[] } | undefined;

/** As they are now, less those whose name a built-in has. */
export async function loadInstalled(agent: Agent): Promise<Installed[]> {
  const [{ skills }, prompts] = await Promise.all([call("skills.list", { to: agent.id }), call("mcp.prompts", {})]);
  const installed = [
    ...skills.map(
      ({ name, argumentHint: hint, description }): Installed => ({
        name,
        hint,
        description,
        icon: BookOpen,
        group: "Skills",
      }),
    ),
    ...prompts.map(
      (prompt): Installed => ({
        name: commandOfPrompt(prompt),
        hint: prompt.arguments.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(" "),
        description: prompt.description,
        icon: Blocks,
        group: "MCP prompts",
        needsArgs: prompt.arguments.some(({ required }) => required),
      }),
    ),
  ].filter(({ name }) => !builtInNamed(name));
  last = { agent: agent.id, names: installed.map(({ name }) => name) };
  return installed;
}

/** By the last list that was loaded, so that a key need not wait for the host. */
export function wasInstalled(agent: Agent, name: string): boolean {
  return last?.agent === agent.id && last.names.includes(name);
}
