import type { Client } from "./client.ts";

export type ExportFormat = "markdown" | "json";

/** How far an export has come. `head` is the branch as it was at the start, so the parts always fit together. */
export interface ExportCursor {
  agent: string;
  head: number | null;
  after: number;
  /** In Markdown, the agent's heading is already written. */
  speaking: boolean;
  /** Of the last reply so far. Markdown says where another takes over. */
  model?: string;
}

export interface ExportPart {
  agent: string;
  text: string;
  next: ExportCursor | null;
}

/** A conversation of any length, in parts that no one has to hold all at once. Each ends with a line break. */
export async function* exportParts(call: Client["call"], to: string | undefined, format: ExportFormat) {
  let part = await call("chat.export", { to, format });
  // By id from here on, since another cone may become the active one meanwhile.
  const owner = part.agent;
  yield part.text;
  while (part.next) {
    part = await call("chat.export", { to: owner, format, cursor: part.next });
    yield part.text;
  }
}
