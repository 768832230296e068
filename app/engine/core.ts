import type { Clock } from "../clock.ts";
import type { Agent } from "../contract/agents.ts";
import type { EndBody } from "../contract/entries.ts";
import type { Answer } from "../contract/pending.ts";
import type { Log } from "../log.ts";
import type { ProviderError } from "../providers/provider-error.ts";
import type { Target } from "../providers/types.ts";
import type { Secrets } from "../secrets.ts";
import type { Settings } from "../settings/schema.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Blobs } from "../store/blobs.ts";
import type { InputRow } from "../store/inputs.ts";
import type { RunRow } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import type { Wait } from "../store/waits.ts";
import type { Activities } from "./activity.ts";
import type { Events } from "./events.ts";
import type { Hooks } from "./hooks.ts";
import type { Problems } from "./problems.ts";
import type { ModelReply, ModelRequest } from "./send.ts";
import type { Step } from "./step.ts";
import type { Call, Tool, ToolGroup, ToolResult } from "./tool.ts";

/** What every engine function works with. Functions that change rows expect to be inside a transaction. */
export interface Core extends Tables {
  store: Store;
  blobs: Blobs;
  clock: Clock;
  log: Log;
  secrets: Secrets;
  events: Events;
  problems: Problems;
  activities: Activities;
  settings(): Settings;
  models: {
    resolve(model: string): Promise<Target>;
    defaultModel(): Promise<string | null>;
    limitsOf(model: string): { contextWindow?: number; maxOutput?: number };
  };
  features: Hooks;
  /** Has the agent's loop look at its rows again. */
  wake(agent: string): void;
  /** Cuts short whatever the agent's present step is waiting for. */
  interrupt(agent: string): void;
  /** Resolves with the first thing that `find` returns, looking now and whenever the agent is woken. */
  until<Found>(agent: string, find: () => Found | undefined, signal?: AbortSignal): Promise<Found>;
}

/** How the rest of Parlor takes part in a run. */
export interface Feature {
  tools?(agent: AgentRow): Tool[];
  groups?(agent: AgentRow): ToolGroup[];
  /** Says which tools, of any feature, this agent must not have. */
  withholds?(agent: AgentRow): ((tool: string) => boolean) | undefined;
  /** All the tools and the whole prompt of this agent, in place of what features offer. */
  confines?(agent: AgentRow): Confinement | undefined;
  /** True if nobody is to be asked on this agent's behalf. */
  isUnattended?(agent: AgentRow): boolean;
  /** Adds to what clients are told of an agent. */
  describe?(agent: AgentRow): Partial<Agent> | undefined;
  /** Work of an agent's that outlives its runs. Wake the agent when some of it ends. */
  background?: { stop(agent: string): void; isRunning(agent: string): boolean };
  /** Sections of the system prompt, by name. One that changes later reaches the model as a message. */
  sections?(agent: AgentRow): Sections | Promise<Sections>;
  /** What this agent is not to be told, from any feature: sections by name, and `memories`. */
  omits?(agent: AgentRow): string[] | undefined;
  /** Sections are read once in a run, and again whenever this or the agent's row changes. It must be cheap. */
  revision?(agent: AgentRow): unknown;
  /** True while a queued input must neither start a run nor join one. Whoever lets it go calls `startNextRun`. */
  holdsBack?(input: InputRow): boolean;
  /** Takes the step in which the agent would have asked its model, unless it returns nothing. */
  insteadOfRound?(step: Step): Promise<unknown> | undefined;
  /** The agent is about to ask its model. This may wait, append entries, or throw `RunHalted`. */
  beforeRound?(step: Step, model: string): void | Promise<void>;
  /** Wraps every request to a model. It may wait, pass on a changed request, or throw `RunHalted`. */
  aroundRequest?(request: ModelRequest, proceed: (request: ModelRequest) => Promise<ModelReply>): Promise<ModelReply>;
  /** A provider refused a request. True if the cause is now mended; each kind gets one such chance in a row. */
  mendRequest?(step: Step, model: string, error: ProviderError): Promise<boolean>;
  /** A call is about to have its side effect; `intent` is what it gave `begin`. Return a function to join that commit. */
  beforeEffect?(call: Call, intent: unknown): unknown;
  /**
   * Takes over the user's answer to a question, unless it returns nothing. It may throw, tidy the answer, or first do
   * what a transaction cannot. `settle` joins the open transaction, if there is one.
   */
  takeAnswer?(wait: Wait, answer: Answer, settle: (answer: Answer) => Wait): Wait | Promise<Wait> | undefined;
  /** Sees every result before it is stored. */
  refineResult?(result: ToolResult, call: Call): ToolResult | Promise<ToolResult>;

  // These are part of the transaction that brings them about.
  onPlaced?(input: InputRow, entry: number): void;
  /** A call's command has run out of time, and has not yet been signalled. Returns what its result should add. */
  onTimingOut?(call: Call): string[];
  onWithdrawn?(input: InputRow): void;
  /** The user pressed Stop, whether or not a run was open. */
  onStop?(agent: string): void;
  /** Adds to the entry that closes a run. */
  tally?(run: RunRow): Partial<EndBody>;
  /** Before the next run starts, so an input submitted here is in time for it. */
  onRunEnded?(run: RunRow): void;
  /** Retry is about to reopen this run. */
  onReopened?(run: RunRow): void;
  /** At start-up, for a run that the last host left open. */
  onResumed?(run: RunRow): void;
  /** The agent's head has moved to another branch. */
  onForked?(agent: string): void;
  onAsked?(wait: Wait): void;
  /** May throw, to refuse an answer that does not fit its question. */
  onSettled?(wait: Wait, answer: Answer): void;
}

export type Sections = Record<string, string | undefined>;

interface Confinement {
  tools: Tool[];
  sections: Sections;
}

export function confinementOf(core: Core, agent: AgentRow): Confinement | undefined {
  return core.features.all("confines").flatMap((confines) => confines(agent) ?? [])[0];
}

export function omittedFor(core: Core, agent: AgentRow): string[] {
  return core.features.all("omits").flatMap((omits) => omits(agent) ?? []);
}

export function groupsOf(core: Core, agent: AgentRow): ToolGroup[] {
  return confinementOf(core, agent) ? [] : core.features.all("groups").flatMap((groups) => groups(agent));
}

export function isUnattended(core: Core, agent: AgentRow): boolean {
  return core.features.all("isUnattended").some((isUnattended) => isUnattended(agent));
}

export function isWithheld(core: Core, agent: AgentRow, tool: string): boolean {
  return core.features.all("withholds").some((withholds) => withholds(agent)?.(tool));
}

/** All that it may call, loaded or not. */
export function toolsOf(core: Core, agent: AgentRow): Tool[] {
  const withheld = core.features.all("withholds").flatMap((withholds) => withholds(agent) ?? []);
  const tools = confinementOf(core, agent)?.tools ?? core.features.all("tools").flatMap((tools) => tools(agent));
  return tools.filter(({ name }) => !withheld.some((withholds) => withholds(name)));
}

/** The one of `toolsOf` with this name. It stops at the first feature that has it, since every call asks. */
export function toolNamed(core: Core, agent: AgentRow, wanted: string): Tool | undefined {
  if (isWithheld(core, agent, wanted)) return undefined;
  const only = confinementOf(core, agent);
  for (const tools of only ? [() => only.tools] : core.features.all("tools")) {
    const tool = tools(agent).find(({ name }) => name === wanted);
    if (tool) return tool;
  }
  return undefined;
}
