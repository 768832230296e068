import type { HostAbilities } from "../abilities.ts";
import type { Budgeting } from "../budgets/budgets.ts";
import type { PastConversations } from "../cones/past-conversations.ts";
import type { Sweeper } from "../cones/sweeper.ts";
import type { CallName, CallOutput, CheckedInput } from "../contract/calls.ts";
import type { ParlorEvent } from "../contract/events.ts";
import type { Core } from "../engine/core.ts";
import type { Engine } from "../engine/engine.ts";
import type { Home } from "../home.ts";
import type { Licks } from "../licks/licks.ts";
import type { Mcp } from "../mcp/mcp.ts";
import type { AgentMemory } from "../memory/memory.ts";
import type { OneShots } from "../one-shots/one-shots.ts";
import type { Policy } from "../policy/policy.ts";
import type { Holder } from "../policy/tokens.ts";
import type { Trust } from "../policy/trust.ts";
import type { Providers } from "../providers/providers.ts";
import type { References } from "../references/references.ts";
import type { Refining } from "../refine/refine.ts";
import type { Rewinds } from "../rewind/rewinds.ts";
import type { Scoops } from "../scoops/scoops.ts";
import type { ScreenAccess } from "../screen/screen.ts";
import type { Skills } from "../skills/skills.ts";
import type { Pipes } from "../slots/pipes.ts";
import type { Sprinkles } from "../sprinkles/sprinkles.ts";
import type { Terminals } from "../terminals/terminals.ts";

/** What the API is implemented with. */
export interface Services {
  core: Core;
  engine: Engine;
  scoops: Scoops;
  references: References;
  skills: Skills;
  pipes: Pipes;
  refining: Refining;
  mcp: Mcp;
  screen: ScreenAccess;
  oneShots: OneShots;
  sprinkles: Sprinkles;
  budgets: Budgeting;
  sweeper: Sweeper;
  pastConversations: PastConversations;
  memory: AgentMemory;
  home: Home;
  licks: Licks;
  policy: Policy;
  trust: Trust;
  providers: Providers;
  terminals: Terminals;
  rewinds: Rewinds;
  abilities: HostAbilities;
}

/** The connection that a call came in on. */
export interface Caller {
  who: "user" | Holder;
  /** Aborted when it closes. */
  signal: AbortSignal;
  /** Keeps one subscription for each topic, until it is replaced, ended or the connection closes. */
  subscribe(topic: string, listen: (send: (event: ParlorEvent) => void) => () => void): void;
  unsubscribe(topic: string): void;
}

export type Handlers = {
  [Name in CallName]: (input: CheckedInput<Name>, caller: Caller) => CallOutput<Name> | Promise<CallOutput<Name>>;
};

/** The handlers of the calls whose names begin with one of these words. */
export type HandlersOf<Area extends string> = Pick<Handlers, Extract<CallName, `${Area}.${string}`>>;
