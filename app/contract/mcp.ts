/** A server as the window may know it: without the values of its `env` and `headers`. */
export interface McpServer {
  name: string;
  /** Its command line, or its address without the query. */
  target: string;
  remote: boolean;
  /** `idle`: it starts when it is next needed. */
  state: "idle" | "starting" | "running" | "needs-sign-in" | "failed" | "invalid" | "off";
  problem?: string;
  signedIn: boolean;
  /** As it last listed them; null if it has never run. */
  tools: { name: string; description: string }[] | null;
}

export interface McpPrompt {
  server: string;
  name: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
}

/** Pinned, so that a click never runs code newer than what was tested. */
export const PLAYWRIGHT_PACKAGE = "@playwright/mcp@0.0.88";
