import { getAgent } from "../engine/agents.ts";
import { type Position, positionBefore } from "../engine/fork.ts";
import type { Turns } from "../rewind/participant.ts";
import { isOpen } from "../store/runs.ts";
import { assignmentsOf, runsSince } from "./consequences.ts";
import type { ScoopContext } from "./context.ts";
import type { ScoopRow } from "./scoop-rows.ts";

/** More names than this make a notice that nobody reads. */
const MAX_NAMED = 4;

/** How one scoop stood, and what the rewind takes from it. */
export interface Change extends Pick<ScoopRow, "id" | "name" | "state" | "muted" | "droppedBy" | "depth"> {
  fate: "gone" | "revived" | "stays";
  /** Its mute before the dropped turns. */
  wasMuted: 0 | 1;
  assigned: boolean;
  /** The run that is stopped, and the inputs that are withdrawn. */
  stopped: number | null;
  queued: number[];
  /** If its newest turns are the dropped turns' work, its conversation goes back too. */
  fork?: { from: Position; to: Position };
}

/** What a rewind of these turns means for each scoop. It changes nothing. */
export function changesBy({ core, scoops }: ScoopContext, { agent, calls }: Turns) {
  const inputs = assignmentsOf(core, calls).filter((input) => input.agent !== agent.id);
  const mutes = scoops.mutesBefore(calls);
  const ids = new Set([...scoops.startedOrDroppedBy(calls), ...inputs.map((input) => input.agent), ...mutes.keys()]);
  const rows = [...ids].flatMap((id) => scoops.get(id) ?? []).filter(({ state }) => state !== "gone");

  const changes = rows.map(({ id, name, state, muted, startedBy, droppedBy, depth }): Change => {
    const isRevived = depth === 0 && calls.has(droppedBy ?? "");
    const fate = calls.has(startedBy ?? "") ? "gone" : isRevived ? "revived" : "stays";
    const own = inputs.filter((input) => input.agent === id);
    const runs = runsSince(core, id, own);
    const latest = core.runs.latest(id);
    const oldest = runs.find(({ own }, index) => own && !runs[index + 1]?.own);
    const { head, run, model, thinking } = getAgent(core, id);
    const goesBack = fate !== "gone" && runs[0]?.own && oldest;
    return {
      id,
      name,
      state,
      muted,
      droppedBy,
      depth,
      fate,
      wasMuted: mutes.get(id) ?? muted,
      assigned: own.length > 0,
      stopped: isOpen(latest) && (fate === "gone" || runs[0]?.own) ? latest.id : null,
      queued: (fate === "gone" ? core.inputs.queued(id) : own).flatMap(({ id, state }) =>
        state === "queued" ? id : [],
      ),
      fork: goesBack ? { from: { head, run, model, thinking }, to: positionBefore(oldest) } : undefined,
    };
  });
  return { changes, inputs };
}

export function describe(changes: Change[], [gone, revived, cancelled]: [string, string, string]): string[] {
  function sentence(verb: string, applies: (change: Change) => boolean): string[] {
    const names = changes.filter((change) => change.depth === 0 && applies(change)).map(({ name }) => name);
    if (names.length > MAX_NAMED) return [`${verb} ${names.length} scoops.`];
    return names.length > 0 ? [`${verb} ${names.length > 1 ? "scoops" : "scoop"} ${names.join(", ")}.`] : [];
  }
  return [
    ...sentence(gone, ({ fate, state }) => fate === "gone" && state === "live"),
    ...sentence(revived, ({ fate }) => fate === "revived"),
    ...sentence(cancelled, ({ fate, assigned }) => fate === "stays" && assigned),
  ];
}
