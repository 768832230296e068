import type { Model } from "../contract/providers.ts";
import type { AgentCost, BudgetsState, CostReport, ModelUse, UsageReport } from "../contract/usage.ts";
import type { Core } from "../engine/core.ts";
import { sum } from "../engine/size.ts";
import type { Accounts } from "./accounts.ts";
import { localDay } from "./local-day.ts";
import { dailyScopes } from "./scopes.ts";

/** A provider's speed changes, so older requests are left out. */
const SPEED_DAYS = 30;

/** Without `all`, only the agents that can still be given work. */
export function costReport(core: Core, all: boolean): CostReport {
  const present = new Map(core.agents.all().map((agent) => [agent.id, agent]));
  const gone = all ? core.usage.spenders().filter(({ id }) => !present.has(id)) : [];
  const agents = [...present.values(), ...gone].flatMap(({ id, name }): AgentCost | [] => {
    const agent = present.get(id);
    const state = agent && !agent.archived ? "live" : agent?.cone === null ? "archived" : "dropped";
    if (state !== "live" && !all) return [];
    const spend = core.usage.ofAgent(id);
    const source = /^([^:]+):/.exec(id)?.[1] ?? "cone";
    return { id, name, source, state, ...spend, usd: spend.unpriced > 0 ? null : spend.usd, pricedUsd: spend.usd };
  });
  const unpriced = sum(agents, (agent) => agent.unpriced);
  const pricedUsd = sum(agents, (agent) => agent.pricedUsd);
  return { totalUsd: unpriced > 0 && pricedUsd === 0 ? null : pricedUsd, unpriced, agents };
}

export function usageReport(core: Core, dayCount: number): UsageReport {
  const now = core.clock.now();
  const since = localDay(now, dayCount - 1);
  const days = Array.from({ length: dayCount }, (_, index) => localDay(now, dayCount - 1 - index));
  return {
    days: days.map((day) => ({ day, ...core.usage.onDay(day) })),
    total: core.usage.since(since),
    cones: core.usage.by("cone", since).map((cone) => ({ ...cone, name: core.agents.get(cone.id)?.name ?? cone.name })),
    models: core.usage.by("model", since),
    origins: core.usage.by("origin", since),
  };
}

export async function budgetsState(core: Core, { prices, standing }: Accounts): Promise<BudgetsState> {
  await prices.load();
  const { budgets, models } = core.settings();
  const inUse = core.agents.all().flatMap(({ model, archived }) => (model && !archived ? model : []));
  return {
    budgets,
    today: dailyScopes(core, Object.keys(budgets.licks))
      .map(standing)
      .map(({ scope, limits, spent }) => ({ name: scope.name, limits, spent })),
    prices: [...new Set([...inUse, ...Object.keys(models)])].flatMap((model) => {
      const rates = models[model]?.usdPerMillion ?? null;
      if (rates) return { model, rates };
      const price = prices.of(model, 0);
      return price.known ? [] : { model, rates, assumed: price.rates };
    }),
  };
}

export async function withUse(core: Core, { prices }: Accounts, models: Model[]): Promise<(Model & ModelUse)[]> {
  await prices.load();
  const speeds = core.usage.speeds(localDay(core.clock.now(), SPEED_DAYS));
  return models.map((model) => {
    const { rates, known } = prices.of(model.id, 0);
    const tokensPerSecond = speeds.find((speed) => speed.model === model.id)?.tokensPerSecond ?? null;
    return { ...model, usdPerMillion: known ? rates : null, tokensPerSecond };
  });
}
