import { type Charge, MEASURES } from "../contract/usage.ts";
import type { Core } from "../engine/core.ts";
import { append } from "../engine/transcript.ts";
import type { Usage } from "../providers/types.ts";
import { openLedger, type Standing } from "./ledger.ts";
import { localDay } from "./local-day.ts";
import { chargedAtHighest } from "./over-budget.ts";
import { costAt, type Prices } from "./prices.ts";
import { type Payer, type Scope, scopesOf } from "./scopes.ts";
import { createStopwatch } from "./stopwatch.ts";

export interface Bill extends Payer {
  run: number;
  model: string;
  usage: Usage;
  /** The provider gave no count. */
  estimated: boolean;
  /** Only for a request that finished. */
  tookMs?: number;
}

export type Accounts = ReturnType<typeof openAccounts>;

/** What has been spent, in money and in time. */
export function openAccounts(core: Core, prices: Prices) {
  const ledger = openLedger(core.store);
  const stopwatch = createStopwatch(core.clock, ledger);

  function standing(scope: Scope): Standing {
    const stored = ledger.standing(scope);
    stored.spent.ms += stopwatch.unsavedMs(scope.id);
    return stored;
  }

  return {
    prices,
    ledger,
    stopwatch,
    standing,

    /** Of those scopes that have a limit. */
    standings: (scopes: Scope[]) =>
      scopes.filter(({ budget }) => MEASURES.some((measure) => typeof budget[measure] === "number")).map(standing),

    /** Within a transaction. The price is fixed here, once and for all. */
    charge({ usage, estimated, tookMs, ...bill }: Bill): Charge {
      const { model } = bill;
      const at = core.clock.now();
      const day = localDay(at);
      const { rates, known } = prices.of(model, usage.input);
      const usd = costAt(rates, usage);
      const charge = known ? { usd, assumedUsd: 0 } : { usd: null, assumedUsd: usd };
      const agent = core.agents.get(bill.agent);
      const payer = agent ?? { id: bill.agent, name: bill.agent };
      const text = chargedAtHighest(model, { rates, known });
      if (agent && text && !core.usage.hasUnpriced(day, model)) append(core, agent.id, { kind: "notice", text });

      prices.remember(model);
      core.usage.insert(
        { ...bill, ...usage, ...charge, at, estimated: estimated ? 1 : 0 },
        { day, agentName: payer.name, cone: (agent?.cone && core.agents.get(agent.cone)) || payer, tookMs },
      );
      for (const { id } of scopesOf(core, bill))
        ledger.add(id, { usd, tokens: usage.input + usage.output, turns: 1, ms: stopwatch.take(id) });
      core.events.toHost({ type: "spend", agent: payer.id, cost: core.usage.ofAgent(payer.id) });
      return charge;
    },
  };
}
