import { getAgent } from "../engine/agents.ts";
import { forkTo, type Position } from "../engine/fork.ts";
import { hasBackground } from "../engine/handles.ts";
import { announceQueue, markWithdrawn } from "../engine/queue.ts";
import { interruptRun, reopenRun, startNextRun } from "../engine/runs.ts";
import { append } from "../engine/transcript.ts";
import type { Turns } from "../rewind/participant.ts";
import type { Rewinds } from "../rewind/rewinds.ts";
import type { InputRow } from "../store/inputs.ts";
import { isOpen } from "../store/runs.ts";
import { lossOf, refuseUnconfirmed } from "./confirm-drop.ts";
import { beginningOf, callsSetGoing } from "./consequences.ts";
import type { ScoopContext } from "./context.ts";
import { announce, dropScoop } from "./life.ts";
import { type Change, changesBy, describe } from "./rewind-changes.ts";
import { cancelRequests, type Ledger, restoreLedger, tellAgain } from "./rewind-reports.ts";
import type { ScoopRow } from "./scoop-rows.ts";

interface Taken {
  changes: Change[];
  ledger: Ledger;
}

/** Makes scoops part of every rewind. Call it before rewinds resume. */
export function joinRewinds(context: ScoopContext, rewinds: Rewinds, onWait: () => void): void {
  const { core, scoops } = context;
  /** By the run that is stopping: where its scoop goes once that has ended, before it takes other work. */
  const goingBack = new Map<number, Position>();
  /** By a scoop that Undo set going again: the agent whose files it must wait for. */
  const resuming = new Map<string, string>();

  function goBack(id: string, position: Position) {
    core.agents.update(id, { held: 0 });
    forkTo(core, id, position);
  }

  core.features.add({
    onRunEnded(run) {
      const position = goingBack.get(run.id);
      if (position) {
        core.store.afterCommit(() => goingBack.delete(run.id));
        return goBack(run.agent, position);
      }
      // A scoop's changes count in the turn that asked for them, which may be long over.
      const { cone, head } = getAgent(core, run.agent);
      const end = cone !== null && head !== null ? core.entries.get(head) : undefined;
      let cause = end?.kind === "end" && end.filesChanged > 0 && beginningOf(core, run.id)?.cause;
      while (cause) {
        const asking = rewinds.recount(cause);
        cause = asking && scoops.get(asking.agent) && beginningOf(core, asking.id)?.cause;
      }
    },
    beforeRound({ agent }) {
      const owner = resuming.get(agent.id);
      resuming.delete(agent.id);
      return owner === undefined ? undefined : rewinds.rewinder.settled(owner)?.then(() => {});
    },
  });

  function takeBack(change: Change, by: Turns["agent"]) {
    const { id, fate, stopped, queued, fork } = change;
    const scoop = scoops.get(id) as ScoopRow;
    if (fate === "gone") {
      if (scoop.state === "live") return dropScoop(context, { agent: by.id }, scoop, "gone");
      scoops.update(id, { state: "gone" });
      return void announce(context, id);
    }
    if (stopped !== null) interruptRun(core, id);
    for (const input of queued) markWithdrawn(core, core.inputs.get(input) as InputRow);
    if (fork && stopped === null) goBack(id, fork.to);
    if (change.assigned && !fork) {
      const text = `${by.name} was rewound, and its requests here with it. Their changes to files may have been undone.`;
      append(core, id, { kind: "notice", text });
      // Between a call and its result nothing else may be said.
      if (!isOpen(core.runs.latest(id))) append(core, id, { kind: "note", text });
    }
    scoops.update(id, { muted: change.wasMuted, ...(fate === "revived" && { state: "live", droppedBy: null }) });
    if (fate === "revived") core.agents.update(id, { archived: 0 });
    announce(context, id);
  }

  function bringBack({ id, fate, state, muted, droppedBy, depth, stopped, queued, fork }: Change, by: string) {
    const scoop = scoops.get(id);
    if (!scoop || (fate !== "gone" && scoop.state !== "live")) return;
    // The command that waited for a one-shot is over, and its folder is gone.
    const becomes = depth > 0 ? "stopped" : state;
    const latest = core.runs.latest(id);
    if (fork && (latest?.id ?? null) === fork.to.run && !isOpen(latest)) {
      forkTo(core, id, { ...fork.from, head: stopped === null ? fork.from.head : lastEntryOf(context, id, stopped) });
    }
    if (fate === "revived") dropScoop(context, { agent: by }, scoop);
    scoops.update(id, { state: becomes, muted, droppedBy });
    core.agents.update(id, { archived: becomes === "live" ? 0 : 1 });
    announce(context, id);
    if (becomes !== "live") return;

    for (const input of queued) core.inputs.update(input, { state: "queued" });
    const run = core.runs.latest(id);
    if (run?.id === stopped && run.state === "stopped") reopenRun(core, id);
    else if (stopped !== null) askAgain(context, stopped);
    resuming.set(id, by);
    startNextRun(core, id);
    announceQueue(core, id);
  }

  rewinds.join<Taken>({
    name: "scoops",
    callsOf: (turns) => callsSetGoing(context, turns),

    plan(turns) {
      const { changes } = changesBy(context, turns);
      const losses = changes.flatMap(({ id, fate }) => (fate === "gone" && lossOf(context, id)) || []);
      return [...describe(changes, ["Stops", "Restores", "Cancels the work given to"]), ...losses];
    },

    apply(turns, confirmed) {
      const { changes, inputs } = changesBy(context, turns);
      for (const { id, fate } of changes) if (fate === "gone" && !confirmed) refuseUnconfirmed(context, id);
      const ledger = cancelRequests(context, turns, inputs);
      for (const change of changes) takeBack(change, turns.agent);
      const unmuted = changes.flatMap(({ id, muted }) => (muted ? id : []));
      tellAgain(context, turns, ledger, unmuted);
      const said = describe(changes, ["Stopped", "Restored", "Cancelled the work given to"]);
      return { said, taken: { changes, ledger } };
    },

    quiet({ changes }, closing) {
      const isQuiet = ({ id, fate, stopped }: Change) =>
        !isOpen(core.runs.get(stopped)) && !(fate === "gone" && hasBackground(core, id));
      for (const { stopped, fork } of changes) {
        if (fork && stopped !== null && isOpen(core.runs.get(stopped))) goingBack.set(stopped, fork.to);
      }
      return Promise.all(changes.map((change) => core.until(change.id, () => isQuiet(change) || undefined, closing)));
    },

    undo({ changes, ledger }, agent) {
      for (const { id, fate } of changes) if (fate === "revived") refuseUnconfirmed(context, id);
      for (const change of changes) bringBack(change, agent.id);
      restoreLedger(context, ledger);
      core.store.afterCommit(onWait);
      return describe(changes, ["Brought back", "Dropped", "Brought back the work given to"]);
    },
  });
}

/** The scoop has taken other work since, so the run cannot go on: its request joins the queue again. */
function askAgain({ core }: ScoopContext, run: number): void {
  const input = beginningOf(core, run);
  if (input && core.runs.get(run)?.state === "stopped") core.inputs.update(input.id, { state: "queued", run: null });
}

function lastEntryOf({ core }: ScoopContext, scoop: string, run: number): number | null {
  const last = "SELECT id FROM entries WHERE agent = ? AND run = ? ORDER BY id DESC LIMIT 1";
  return core.store.sql<{ id: number }>(last).get(scoop, run)?.id ?? null;
}
