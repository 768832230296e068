import type { Budget } from "../contract/usage.ts";
import type { Core } from "../engine/core.ts";
import type { Root } from "../store/inputs.ts";
import { localDay } from "./local-day.ts";

/** Some of the work, with the budget that it shares. */
export interface Scope {
  /** Its row in the ledger. */
  id: string;
  /** What a sentence calls its budget. */
  name: string;
  budget: Budget;
  /** It starts afresh at local midnight. */
  daily: boolean;
}

/** Who pays for a request. */
export interface Payer extends Root {
  agent: string;
}

export const isTimed = ({ budget }: Scope) => typeof budget.ms === "number";

export const rootScopeId = (root: number) => `root:${root}`;

/** Every scope that a request counts in, whether or not it has a limit yet. */
export function scopesOf(core: Core, { agent, root, origin }: Payer): Scope[] {
  const lick = /^[^:]+:(.+)$/.exec(origin)?.[1];
  return [
    ...dailyScopes(core, lick === undefined ? null : [lick]),
    { id: rootScopeId(root), name: "this task's budget", budget: core.settings().budgets.run, daily: false },
    ...agentScopes(core, agent),
  ];
}

/** Today's scope for everything, and unless `licks` is null, those for all licks and for each one named. */
export function dailyScopes(core: Core, licks: string[] | null): Scope[] {
  const { budgets } = core.settings();
  const day = localDay(core.clock.now());
  const scope = (id: string, name: string, budget: Budget = {}) => ({ id: `${day}:${id}`, name, budget, daily: true });
  const all = scope("all", "today's budget", budgets.day);
  if (!licks) return [all];
  return [
    all,
    scope("licks", "today's budget for licks", budgets.licksPerDay),
    ...licks.map((lick) => scope(`lick:${lick}`, `today's budget for ${lick}`, budgets.licks[lick])),
  ];
}

function agentScopes(core: Core, id: string | null): Scope[] {
  const { sql, cached } = core.store;
  const agent = id === null ? undefined : core.agents.get(id);
  if (!agent) return [];
  const row = cached("agent_budgets.agent", agent.id, () =>
    sql<{ budget: string; within: string | null }>("SELECT * FROM agent_budgets WHERE agent = ?").get(id),
  );
  if (!row) return [];
  const own = { id: `agent:${id}`, name: `the budget of ${agent.name}`, budget: JSON.parse(row.budget), daily: false };
  return [own, ...agentScopes(core, row.within)];
}

/**
 * Gives one agent a budget for all that it does from now on, beside those of its roots and of the day.
 * With `within`, the agent that started it, what it spends also counts against that one's budget.
 */
export function setAgentBudget({ store }: Pick<Core, "store">, agent: string, budget: Budget, within?: string): void {
  store.sql("DELETE FROM ledger WHERE scope = ?").run(`agent:${agent}`);
  store.sql("INSERT OR REPLACE INTO agent_budgets VALUES (?, ?, ?)").run(agent, JSON.stringify(budget), within ?? null);
}
