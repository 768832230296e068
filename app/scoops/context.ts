import type { Core } from "../engine/core.ts";
import type { Home } from "../home.ts";
import type { Channel, Outbox } from "../licks/outbox.ts";
import type { Policy } from "../policy/policy.ts";
import type { RequestRows } from "./request-rows.ts";
import type { ScoopRows } from "./scoop-rows.ts";
import type { WaitRows } from "./wait-rows.ts";

/** What every function about scoops works with. Those that change rows expect to be inside a transaction. */
export interface ScoopContext {
  core: Core;
  home: Home;
  outbox: Outbox;
  channels: Record<"notify" | "wait", Channel>;
  scoops: ScoopRows;
  requests: RequestRows;
  waits: WaitRows;
  outreaches: Policy["outreaches"];
  /** Names those of a scoop that some window shows. The sprinkles set it. */
  sprinkles: { openOf(scoop: string): string[] };
}
