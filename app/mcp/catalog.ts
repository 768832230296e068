import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { McpPrompt } from "../contract/mcp.ts";
import type { Core } from "../engine/core.ts";
import type { ServerConfig } from "./config.ts";

/** What a server offers. */
export interface Catalog {
  instructions: string;
  /** `readOnly` is only the server's own claim. */
  tools: { name: string; description: string; inputSchema: Record<string, unknown>; readOnly: boolean }[];
  prompts: Omit<McpPrompt, "server">[];
}

/**
 * The last catalog of a server, kept across restarts. So a conversation's tools are the same after one, and its
 * provider's cache stays warm, without any server being started.
 */
export function keptCatalog({ store, log }: Core, server: string, { command, args, url }: ServerConfig) {
  const origin = hash("sha256", JSON.stringify([command, args, url]));
  const row = store
    .sql<{ catalog: string }>("SELECT catalog FROM mcpCatalogs WHERE server = ? AND origin = ?")
    .get(server, origin);
  let catalog: Catalog | undefined = row && JSON.parse(row.catalog);
  return {
    get: () => catalog,
    async set(next: Catalog): Promise<void> {
      if (isDeepStrictEqual(next, catalog)) return;
      catalog = next;
      await store
        .commit(() => store.sql("REPLACE INTO mcpCatalogs VALUES (?, ?, ?)").run(server, origin, JSON.stringify(next)))
        .catch((error) => log(`The tools of the MCP server ${server} could not be stored.`, error));
    },
  };
}
