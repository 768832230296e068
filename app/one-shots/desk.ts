import type { Engine } from "../engine/engine.ts";
import type { Channel } from "../licks/outbox.ts";
import type { Policy } from "../policy/policy.ts";
import type { ScoopContext } from "../scoops/context.ts";
import type { Orders } from "../scoops/orders.ts";
import type { OneShotRows } from "./one-shot-rows.ts";

/** What every function about one-shots works with. Those that change rows expect to be inside a transaction. */
export interface Desk extends ScoopContext {
  orders: Orders;
  policy: Policy;
  oneShots: OneShotRows;
  /** Where the answers of detached one-shots go. */
  answers: Channel;
  save: Engine["save"];
  /** Aborted before the host hangs up on any command. */
  closing: AbortSignal;
  /** The user's own temporary folder. */
  userTemp: string;
}
