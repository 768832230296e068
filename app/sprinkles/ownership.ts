import type { Policy } from "../policy/policy.ts";
import type { ScoopContext } from "../scoops/context.ts";
import type { AgentRow } from "../store/agents.ts";
import { exists, type SprinkleRow } from "./sprinkle-rows.ts";

export type Standing = Pick<SprinkleRow, "owner" | "strangers" | "allowed">;

/** A cone could give its scoop the same work in a message, unless the user gave that scoop more than the cone has. */
function speaksFor(writer: AgentRow, owner: AgentRow, outreaches: Policy["outreaches"]): boolean {
  return writer.id === owner.id || (writer.id === owner.cone && !outreaches(owner, writer));
}

/** Whose a sprinkle is once these agents may have changed it. Nothing that its files say has any part in this. */
export function standingAfter(
  { core, scoops, outreaches }: ScoopContext,
  row: SprinkleRow | undefined,
  writers: AgentRow[],
): Standing {
  const owner = core.agents.get(row?.owner ?? "");
  const newStrangers = writers
    .filter((writer) => !row?.allowed.includes(writer.id) && !(owner && speaksFor(writer, owner, outreaches)))
    .map(({ id }) => id);
  const isRebuilt = writers.length === 0 || (owner?.archived === 0 && newStrangers.length === 0);
  if (row && (exists(row) || isRebuilt))
    return { owner: row.owner, allowed: row.allowed, strangers: [...new Set([...row.strangers, ...newStrangers])] };

  const [maker, ...others] = writers;
  // A one-shot is gone before anyone could press a button.
  if (maker && others.length === 0 && !scoops.get(maker.id)?.depth)
    return { owner: maker.id, allowed: [], strangers: [] };
  return { owner: null, allowed: [], strangers: writers.map(({ id }) => id) };
}
