import { prefixOf, toolName } from "../mcp/names.ts";
import type { Role } from "./role.ts";

/** What a list of exclusions alone is taken from. */
const STANDARD_TOOLS = ["read", "write", "edit", "grep", "find", "bash", "web_fetch", "todo", "recall"];

/** Claude Code's and pi's names, in lower case. Any other name stands for itself. */
const OUR_NAMES = new Map([
  ["glob", "find"],
  ["ls", "find"],
  ["multiedit", "edit"],
  ["notebookedit", "edit"],
  ["notebookread", "read"],
  ["webfetch", "web_fetch"],
  ["fetch_content", "web_fetch"],
  ["todowrite", "todo"],
  ["askuserquestion", "ask_user"],
]);

export function offersTool({ tools }: Pick<Role, "tools">, name: string): boolean {
  // They run outside the fence, so "all tools" never includes them.
  if (isMcp(name)) return tools?.some((entry) => isMcp(entry) && covers(entry, name)) ?? false;
  // It is only there for an agent that has a group to load.
  if (name === "load_tools") return true;
  // Any tool's long output becomes a slot, and loading one is only reading.
  if (name.startsWith("env_") && tools?.length && name !== "env_load") return true;
  if (name === "env_load" && offersTool({ tools }, "read")) return true;
  // Whoever can start a background command can end it.
  return !tools || tools.some((entry) => covers(entry, name === "bash_jobs" ? "bash" : name));
}

export const isMcp = (name: string) => name.startsWith("mcp__");

/** Whether a list names any MCP tool that begins so. */
export function offersSome(tools: string[] | undefined, prefix: string): boolean {
  return offersTool({ tools }, prefix) || (tools?.some((entry) => entry.startsWith(prefix)) ?? false);
}

/** Turns a role's own words into Parlor's tool names. Where the two differ, the result is the narrower. */
export function translateTools(
  listed: string[] | undefined,
  excluded: string[] = [],
): Pick<Role, "tools" | "allowedCommands"> {
  const isEverything = !listed || listed.some((entry) => /^(\*|all|inherit)$/i.test(entry));
  if (isEverything && excluded.length === 0) {
    const named = listed?.map((entry) => readEntry(entry).name).filter(isMcp) ?? [];
    return named.length > 0 ? { tools: ["*", ...named] } : {};
  }

  const entries = (isEverything ? STANDARD_TOOLS : listed).map(readEntry);
  const denied = excluded.map((entry) => readEntry(entry).name);
  const tools = [...new Set(entries.map(({ name }) => name))].filter(
    (name) => name !== "none" && !denied.some((entry) => covers(entry, name) || covers(name, entry)),
  );
  const commands = entries.flatMap(({ name, within }) => (name === "bash" ? (within || "*").split(",") : []));
  const allowedCommands = commands.map((command) => command.trim().replace(/[:\s]\*$/, ""));
  return {
    tools,
    allowedCommands: tools.includes("bash") && !allowedCommands.includes("*") ? allowedCommands : undefined,
  };
}

const covers = (entry: string, name: string) =>
  entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : entry === name;

/** `Bash(git:*)`, `Glob`, `mcp__notes`, `mcp:notes/search`. */
export function readEntry(entry: string): { name: string; within?: string } {
  const [written = "", within] = entry.split(/[()]/);
  const [, server, tool = "*"] = /^mcp(?::|__)(.+?)(?:(?:\/|__)(.+))?$/.exec(written) ?? [];
  if (server)
    return { name: server === "*" ? "mcp__*" : tool.endsWith("*") ? prefixOf(server) + tool : toolName(server, tool) };
  const name = written.toLowerCase();
  return { name: OUR_NAMES.get(name) ?? name, within };
}
