import * as z from "zod";
import { call, word } from "./call.ts";
import { MAX_MESSAGE_CHARS } from "./limits.ts";
import type { McpPrompt, McpServer } from "./mcp.ts";

const server = word;

export const mcpCalls = {
  "mcp.list": call({}).returns<McpServer[]>(),
  "mcp.log": call({ server }).returns<string>(),
  /** Takes a Claude Desktop config, or only its `mcpServers`. Returns the names that it added. */
  "mcp.add": call({ config: z.string().max(MAX_MESSAGE_CHARS) }).returns<string[]>(),
  "mcp.addPlaywright": call({}).returns(),
  "mcp.remove": call({ server }).returns(),
  "mcp.enable": call({ server, enabled: z.boolean() }).returns(),
  /** Ends it if it runs, and returns when it has started. */
  "mcp.restart": call({ server }).returns(),
  /** Returns the page to visit, which the host has already `opened` if it can. Null if no visit is needed. */
  "mcp.signIn": call({ server }).returns<{ url: string; opened: boolean } | null>(),
  "mcp.signOut": call({ server }).returns(),

  /** As each server last listed them. It starts none, so it returns at once. */
  "mcp.prompts": call({}).returns<McpPrompt[]>(),
};
