import type { Clock } from "../clock.ts";
import type { Log } from "../log.ts";
import type { Target } from "../providers/types.ts";
import type { Settings } from "../settings/schema.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Store } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import type { Activities } from "./activity.ts";
import type { Events } from "./events.ts";
import type { Problems } from "./problems.ts";
import type { Call, Tool, ToolResult } from "./tool.ts";

/** What every engine function works with. Functions that change rows expect to be inside a transaction. */
export interface Core extends Tables {
  store: Store;
  blobs: Blobs;
  clock: Clock;
  log: Log;
  events: Events;
  problems: Problems;
  activities: Activities;
  settings(): Settings;
  models: {
    resolve(model: string): Promise<Target>;
    defaultModel(): Promise<string | null>;
  };
  features: Feature[];
  /** Has the agent's loop look at its rows again. */
  wake(agent: string): void;
}

/** How the rest of Parlor takes part in a run. */
export interface Feature {
  tools?(agent: AgentRow): Tool[];
  /** Sections of the system prompt, by name. One that changes later reaches the model as a message. */
  sections?(agent: AgentRow): Sections | Promise<Sections>;
  /** Sees every result before it is stored. */
  refineResult?(result: ToolResult, call: Call): ToolResult | Promise<ToolResult>;
}

export type Sections = Record<string, string | undefined>;

export function toolsOf(core: Core, agent: AgentRow): Tool[] {
  return core.features.flatMap((feature) => feature.tools?.(agent) ?? []);
}
