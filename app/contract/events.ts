import type { Activity, Agent, DraftBlock, Progress, QueuedInput, RetryCountdown, ReturnedInput } from "./agents.ts";
import type { Entry } from "./entries.ts";
import type { Agenda } from "./memory.ts";
import type { Notice } from "./notices.ts";
import type { Pending } from "./pending.ts";
import type { Grant, SandboxState } from "./policy.ts";
import type { Provider } from "./providers.ts";
import type { Doing } from "./scoops.ts";
import type { ScreenEvent } from "./screen.ts";
import type { Sprinkle } from "./sprinkles.ts";
import type { Terminal } from "./terminals.ts";
import type { FolderTrust } from "./trust.ts";
import type { Cost } from "./usage.ts";

export interface HostState {
  agents: Agent[];
  activeCone: string;
  pending: Pending[];
  grants: Grant[];
  trust: FolderTrust[];
  /** Taken to work until its probe says otherwise. */
  sandbox: SandboxState;
  /** By agent, over its whole life. */
  spend: Record<string, Cost>;
  providers: Provider[];
  terminals: Terminal[];
  /** Sentences about the host as a whole: a broken settings file, a full disk. */
  problems: string[];
  /** A sentence on how saved keys are really protected here. */
  keyStorage: string;
  canPickFolder: boolean;
  userHome: string;
}

export interface EntryPage {
  /** Oldest first. */
  entries: Entry[];
  /** Pass as `from` to read the page before this one; null at the beginning. */
  earlier: number | null;
}

export interface LaterPage {
  /** Oldest first. */
  entries: Entry[];
  /** Pass as `entry` to read the page after this one; null at the end. */
  later: number | null;
}

export interface Chat extends EntryPage {
  agenda: Agenda;
  queue: QueuedInput[];
  returned: ReturnedInput[];
  activity: Activity | null;
  context: ContextUse;
  compacting: boolean;
}

export interface ContextUse {
  /** The next request: the provider's count for the last one, plus an estimate for what came since. */
  tokens: number;
  /** Where it is compacted, or failing that where it stops fitting. */
  limit: number | null;
}

/** Sent to every connection that called `host.open`. */
export type HostEvent =
  | { type: "agent"; agent: Agent }
  | { type: "agent-deleted"; id: string }
  | { type: "active-cone"; id: string }
  /** The user clicked a notification about this scoop. */
  | { type: "show-scoop"; id: string }
  /** Only after `scoops.watch`, and only the scoops that have moved on. */
  | { type: "doings"; doings: Record<string, Doing> }
  | { type: "asked"; pending: Pending }
  | { type: "settled"; id: string }
  | { type: "notice"; notice: Notice }
  | { type: "notice-withdrawn"; id: string }
  | { type: "grants"; grants: Grant[] }
  | { type: "trust"; trust: FolderTrust[] }
  | { type: "sandbox"; sandbox: SandboxState }
  /** A schedule, watch or webhook changed, or the log did: read them again. */
  | { type: "licks" }
  /** A note was added, edited or deleted: list them again. */
  | { type: "memories" }
  /** A cone's standing instructions or refinements changed: read them again. */
  | { type: "refinements" }
  /** A server's state, tools, prompts or log changed: read them again. */
  | { type: "mcp" }
  /** `made` names one whose page an agent has just written. */
  | { type: "sprinkles"; sprinkles: Sprinkle[]; made?: string }
  | { type: "spend"; agent: string; cost: Cost }
  | { type: "terminals"; terminals: Terminal[] }
  | { type: "providers"; providers: Provider[] }
  | { type: "problems"; problems: string[] };

/** Sent only to connections that have this agent's chat open. */
export type ChatEvent = { chat: string } & ChatChange;

export type ChatChange =
  /** An assistant entry also empties the draft, and a result ends its call's running state. */
  | { type: "entry"; entry: Entry }
  /** An entry's figures have changed: a scoop of that turn changed more files. */
  | { type: "amended"; entry: Entry }
  /** The branch changed: open the chat again. */
  | { type: "forked" }
  | { type: "queue"; queue: QueuedInput[] }
  | { type: "returned"; returned: ReturnedInput[] }
  | { type: "activity"; activity: Activity | null }
  /** Each piece extends the last draft block if both are text or both thinking, and otherwise starts one. */
  | { type: "draft"; pieces: DraftBlock[] }
  /** A call started or wrote more; `output` replaces what was shown. */
  | { type: "running"; call: string; output: string; progress?: Progress }
  | { type: "retry"; retry: RetryCountdown | null }
  | { type: "context"; context: ContextUse }
  | { type: "compacting"; on: boolean };

export type ParlorEvent = HostEvent | ChatEvent | ScreenEvent;
