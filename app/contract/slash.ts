import type { Message } from "./enclosures.ts";
import type { McpPrompt } from "./mcp.ts";

/** A name has no further slash, so `/usr/bin` is no command. */
const COMMAND = /^\/([\p{L}\p{N}][^\s/]{0,199})(?:\s+|$)/u;

/** What the window carries out itself. */
export type BuiltInName =
  "help" | "cost" | "tools" | "copy" | "model" | "goal" | "rewind" | "retry" | "compact" | "refine" | "new" | "clear";

export interface TypedCommand {
  name: string;
  args: string;
}

/** What `/name args` asks for; nothing, for any other message. */
export function parseCommand(text: string): TypedCommand | undefined {
  const found = COMMAND.exec(text);
  return found?.[1] ? { name: found[1].toLowerCase(), args: text.slice(found[0].length).trimEnd() } : undefined;
}

/** What follows the slash for an MCP prompt. No skill has a colon in its name. */
export function commandOfPrompt({ server, name }: McpPrompt): string {
  return `${server}:${name}`
    .toLowerCase()
    .replace(/[\s/]+/g, "-")
    .replace(/^[^\p{L}\p{N}]+/u, "");
}

export interface ToolSummary {
  name: string;
  description: string;
  /** Set while it is in a group that the agent has not loaded. */
  unloadedGroup?: string;
}

/** With its attachments. Its references are not chosen again, so they send only their pointers. */
export interface SentMessage extends Message {
  id: number;
}
