import { activeCone } from "../cones/cones.ts";
import { ParlorError } from "../contract/errors.ts";
import { getAgent } from "../engine/agents.ts";
import type { Invocation } from "../engine/handles.ts";
import { findScoop } from "../scoops/life.ts";
import { handleOf, type ScoopRow } from "../scoops/scoop-rows.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Desk } from "./desk.ts";

/** The agent that a command speaks for. The user's own shell speaks for the active cone. */
export function creatorOf({ core }: Desk, { agent }: Invocation): AgentRow {
  return agent === null ? activeCone(core) : getAgent(core, agent);
}

/** A cone has all its scoops; a scoop has only the one-shots that it started. */
export function ownScoops(desk: Desk, by: Invocation): ScoopRow[] {
  const { id, cone } = creatorOf(desk, by);
  return cone === null ? desk.scoops.live(id) : desk.scoops.oneShotsOf(id);
}

/** Another's scoop is answered for just as one that does not exist. */
export function ownScoop(desk: Desk, by: Invocation, typed: string): ScoopRow {
  const { id, cone } = creatorOf(desk, by);
  const scoop = findScoop(desk, cone ?? id, typed);
  if (scoop && (cone === null || scoop.parent === id)) return scoop;
  const live = ownScoops(desk, by).map((own) => handleOf(own.id));
  const hint = live.length > 0 ? `Yours are: ${live.join(", ")}.` : "None of yours is live.";
  throw new ParlorError("not-found", `You have no scoop "${typed}". ${hint}`);
}
