import { commandOfPrompt, type TypedCommand } from "../contract/slash.ts";
import { expandPrompt, promptsOf } from "../mcp/prompts.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Services } from "./handlers.ts";

/** What the model reads for `/name args`. Nothing, if that names no skill and no MCP prompt: it is then plain text. */
export async function expansionOf(
  { skills, mcp }: Services,
  agent: AgentRow,
  { name, args }: TypedCommand,
  signal: AbortSignal,
): Promise<string | undefined> {
  const prompt = promptsOf(mcp.enabled()).find((one) => commandOfPrompt(one) === name);
  return prompt ? expandPrompt(mcp.find(prompt.server), prompt, args, signal) : skills.expand(agent, name, args);
}
