import { hash } from "node:crypto";

/** What every provider takes as a tool's name. */
const MAX_NAME_CHARS = 64;
/** Leaves a tool's own name at least half of that. */
const MAX_SERVER_CHARS = 24;

const legal = (name: string) => name.replace(/[^\w-]+/g, "_");
/** Depends on nothing but the name, so a tool keeps its own whatever comes or goes beside it. */
const marked = (shown: string, name: string, chars: number) =>
  `${shown.slice(0, chars - 7)}-${hash("sha256", name).slice(0, 6)}`;

/** A server's name as models see it. It never holds `__` nor ends in `_`, so no server can claim another's tools. */
export function groupName(server: string): string {
  const shown = legal(server).replace(/_+/g, "_").replace(/^_|_$/g, "");
  return shown && shown.length <= MAX_SERVER_CHARS ? shown : marked(shown || "server", server, MAX_SERVER_CHARS);
}

export const prefixOf = (server: string) => `mcp__${groupName(server)}__`;

export function toolName(server: string, tool: string): string {
  const name = prefixOf(server) + legal(tool);
  return legal(tool) === tool && name.length <= MAX_NAME_CHARS ? name : marked(name, tool, MAX_NAME_CHARS);
}
