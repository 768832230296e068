import { ParlorError } from "../contract/errors.ts";
import type { Raise } from "../contract/usage.ts";
import { isZone } from "../contract/zones.ts";
import type { Core } from "../engine/core.ts";
import { sum, tokensOf } from "../engine/size.ts";
import type { AgentRow } from "../store/agents.ts";
import { failureOf } from "../store/runs.ts";
import type { Accounts } from "./accounts.ts";
import { type Ask, amountsOf, heldBy, reservedOutput } from "./admission.ts";
import { raiseFor } from "./over-budget.ts";
import { askOf, type Reservations } from "./reservations.ts";
import { scopesOf } from "./scopes.ts";

interface RaisePlan {
  /** Null if there is room by now. */
  raise: Raise | null;
  /** Cones are before their scoops, whose news would otherwise start another run. */
  stopped: AgentRow[];
}

/** A daily budget is the same one tomorrow. */
const undated = (scope: string) => scope.replace(/^[\d-]+:/, "");

/**
 * What it takes to continue all that stopped at the same limit as this agent. It is worked out anew, because since the
 * stop, open requests have been charged, reports have arrived, and the setting or the day may have changed.
 */
export function planRaise(core: Core, accounts: Accounts, reservations: Reservations, agent: AgentRow): RaisePlan {
  const run = core.runs.latest(agent.id);
  const first = failureOf(run)?.raise;
  if (!run || !first)
    throw new ParlorError("refused", `${agent.name} was not stopped by a budget, so there is none to raise.`);
  const { measure } = first;
  const stopped = core.agents.present().filter(({ id, archived }) => {
    const raise = failureOf(core.runs.latest(id))?.raise;
    // A zone works in the window that it was written to from.
    const mayGoOn = id === agent.id || !(archived || isZone(id));
    return mayGoOn && raise?.scope === first.scope && raise.measure === measure;
  });

  const scope = scopesOf(core, run).find(({ id }) => undated(id) === undated(first.scope));
  // The budget is that of a scoop in its program.
  if (!scope) return { raise: first, stopped };
  const standing = accounts.standing(scope);
  const limit = standing.limits[measure] ?? Infinity;
  const neededBy = (one: AgentRow) => {
    const ask = nextAsk(core, accounts, one);
    // Most replies are far shorter than their reservation, so one is room for all.
    return amountsOf(ask, one.id === agent.id ? reservedOutput(ask) : 0)[measure];
  };
  const needed = sum(stopped, neededBy) + heldBy(reservations.outIn(scope.id), measure);

  const isAsItWas = scope.id === first.scope && scope.budget[measure] === first.from && limit < first.to;
  if (!isAsItWas && standing.spent[measure] < limit && needed <= limit - standing.spent[measure])
    return { raise: null, stopped };
  const raise = raiseFor({ ...standing, measure, limit, needed });
  // What was refused may have been larger than a round: a piece of a program, say.
  return { raise: isAsItWas && first.to > raise.to ? first : raise, stopped };
}

function nextAsk(core: Core, accounts: Accounts, { id, model, head }: AgentRow): Ask {
  const queued = sum(core.inputs.queued(id), ({ body }) => tokensOf(body));
  return askOf(core, accounts, model ?? "", core.entries.tokensAt(head) + queued);
}
