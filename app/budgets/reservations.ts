import type { Core } from "../engine/core.ts";
import { RunHalted } from "../engine/failures.ts";
import type { Ending } from "../engine/runs.ts";
import type { ModelRequest } from "../engine/send.ts";
import { createWatchers } from "../engine/watchers.ts";
import type { Accounts } from "./accounts.ts";
import { type Ask, judge, type Reservation, type Shortfall } from "./admission.ts";
import { chargedAtHighest, overBudget } from "./over-budget.ts";
import { FREE } from "./prices.ts";
import { isTimed, scopesOf } from "./scopes.ts";

/** A server refuses a cap above its model's ceiling, so where that is unknown only a cap below this is sent. */
const ASSUMED_CEILING_TOKENS = 16_384;
/** A request that may write this much even at the highest price does not wait for the catalog to load. */
const AMPLE_OUTPUT_TOKENS = 32_000;
/** What the agents that wait for a reservation are woken by. */
const RELEASED = "reservations";

export interface Admitted extends Reservation {
  /** One of its scopes has a budget of time. */
  timed: boolean;
  /** Absent if no budget lowers the request's own ceiling. */
  cap?: number;
  /** How the run ends if its reply reaches that cap. */
  ifCut?(): Ending;
  release(): void;
}

export type Reservations = ReturnType<typeof createReservations>;

export function askOf(core: Core, { prices }: Accounts, model: string, inputTokens: number, cap = Infinity): Ask {
  const ceiling = Math.min(cap, core.models.limitsOf(model).maxOutput ?? ASSUMED_CEILING_TOKENS);
  return { rates: prices.of(model, inputTokens).rates, inputTokens, ceiling };
}

/** The requests that are out, so that agents which share a budget cannot each spend the whole of it. */
export function createReservations(core: Core, accounts: Accounts) {
  let out: Reservation[] = [];
  const waiting = createWatchers();
  const wakeWaiting = () => waiting.notify(RELEASED);

  /** Judges and reserves in one tick. Nothing, if the request has to wait. */
  function tryAdmit({ run, model, inputTokens, maxOutput }: ModelRequest): Admitted | "needs the price" | undefined {
    const scopes = scopesOf(core, run);
    const ask = askOf(core, accounts, model, inputTokens, maxOutput);
    const standings = accounts.standings(scopes);
    let verdict = judge(ask, standings, out);
    const priced = accounts.prices.canTell(model);
    if (!priced) {
      const ample = verdict.type === "admit" && verdict.maxOutput >= Math.min(ask.ceiling, AMPLE_OUTPUT_TOKENS);
      if (!ample) return "needs the price";
      // A local model is nearly always free, and its first reply should not be capped as if it were the dearest.
      if (accounts.prices.isLocal(model)) verdict = judge({ ...ask, rates: FREE }, standings, out);
    }
    const ending = (shortfall: Shortfall) =>
      overBudget(core, run, shortfall, chargedAtHighest(model, accounts.prices.of(model, inputTokens)));
    if (verdict.type === "refuse") throw new RunHalted(ending(verdict.shortfall));
    if (verdict.type === "wait") return undefined;

    const exhausts = priced ? verdict.exhausts : undefined;
    const admitted: Admitted = {
      ...ask,
      scopes: scopes.map(({ id }) => id),
      timed: scopes.some(isTimed),
      ceiling: verdict.maxOutput,
      cap: verdict.maxOutput < ask.ceiling ? verdict.maxOutput : undefined,
      ifCut:
        exhausts && (() => ending({ ...exhausts, spent: { ...exhausts.spent, [exhausts.measure]: exhausts.limit } })),
      release() {
        out = out.filter((other) => other !== admitted);
        wakeWaiting();
      },
    };
    out.push(admitted);
    return admitted;
  }

  return {
    wakeWaiting,
    outIn: (scope: string) => out.filter(({ scopes }) => scopes.includes(scope)),

    /** Throws `RunHalted` if a budget cannot pay for the request. `onWait` is called if others are in its way. */
    async admit(request: ModelRequest, onWait: () => void): Promise<Admitted> {
      request.signal.throwIfAborted();
      let found = tryAdmit(request);
      if (found === "needs the price") await accounts.prices.load();
      else if (found) return found;
      // A watcher may look again before it is removed, and must not reserve twice.
      let admitted: Admitted | undefined;
      function look() {
        found = admitted ?? tryAdmit(request);
        if (typeof found === "object") admitted = found;
        else onWait();
        return admitted;
      }
      return waiting.until(RELEASED, look, request.signal);
    },
  };
}
