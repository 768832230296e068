import type { Core } from "../engine/core.ts";
import type { Turns } from "../rewind/participant.ts";
import { ownCalls } from "../rewind/turns.ts";
import type { InputRow } from "../store/inputs.ts";
import type { RunRow } from "../store/runs.ts";
import type { ScoopContext } from "./context.ts";
import { ID_PREFIX } from "./scoop-rows.ts";

// What some turns set going among scoops, found by following each input to the call that caused it.

/** What these calls sent to scoops. */
export function assignmentsOf(core: Core, calls: Iterable<string>): InputRow[] {
  return core.store
    .sql<{ id: number; agent: string }>("SELECT id, agent FROM inputs WHERE cause IN (SELECT value FROM json_each(?))")
    .all(JSON.stringify([...calls]))
    .flatMap(({ id, agent }) => (agent.startsWith(ID_PREFIX) && core.inputs.get(id)) || []);
}

/** The input that began a run. One that only steered it does not make the run its own. */
export function beginningOf(core: Core, run: number): InputRow | undefined {
  return core.inputs.placedIn(run).find(({ wakes }) => wakes);
}

/** A scoop's runs, newest first, back to the oldest that holds one of these inputs. `own`: one of them began it. */
export function runsSince(core: Core, scoop: string, inputs: InputRow[]): (RunRow & { own: boolean })[] {
  const placed = inputs.filter(({ agent, run }) => agent === scoop && run !== null);
  const oldest = Math.min(...placed.map(({ run }) => run ?? Infinity));
  const runs = [];
  for (let run = core.runs.latest(scoop); run && run.id >= oldest; run = core.runs.get(run.previous)) {
    const first = beginningOf(core, run.id)?.id;
    runs.push({ ...run, own: placed.some(({ id }) => id === first) });
  }
  return runs;
}

/** Every call that scoops made on behalf of these turns, through one-shots of any depth. */
export function callsSetGoing({ core }: ScoopContext, { agent, calls }: Turns): Set<string> {
  const found = new Set<string>();
  for (let causes = [...calls]; causes.length > 0; ) {
    // What comes back to the agent itself begins a later turn, which is not part of these.
    const inputs = assignmentsOf(core, causes).filter((input) => input.agent !== agent.id);
    const scoops = [...new Set(inputs.map((input) => input.agent))];
    causes = scoops.flatMap((scoop) => callsIn(core, scoop, inputs)).filter((call) => !found.has(call));
    for (const call of causes) found.add(call);
  }
  return found;
}

function callsIn(core: Core, scoop: string, inputs: InputRow[]): string[] {
  let head = core.agents.get(scoop)?.head ?? null;
  return runsSince(core, scoop, inputs).flatMap(({ own, base }) => {
    const links = own ? core.entries.walkBack(head, { after: base ?? 0 }) : [];
    head = base;
    return ownCalls(core, { links });
  });
}
