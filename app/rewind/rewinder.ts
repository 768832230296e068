import { ParlorError } from "../contract/errors.ts";
import type { Rewound } from "../contract/rewind.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { forkTo, positionBefore } from "../engine/fork.ts";
import { announceQueue, describeQueue } from "../engine/queue.ts";
import { startNextRun } from "../engine/runs.ts";
import { append } from "../engine/transcript.ts";
import type { AgentRow } from "../store/agents.ts";
import { isOpen } from "../store/runs.ts";
import { seenFiles } from "../tools/seen-files.ts";
import { counted } from "../tools/text-size.ts";
import { gapsIn, lastingEffects } from "./caveats.ts";
import { pathsFor, reasonFor } from "./describe-files.ts";
import { choose, type Planned, planFiles, withoutImplied } from "./file-plan.ts";
import { readable } from "./journal/byte-path.ts";
import type { Journal } from "./journal/journal.ts";
import { hexOf } from "./journal/version.ts";
import type { Participant } from "./participant.ts";
import type { Restorer } from "./restorer.ts";
import { type Choices, type RewindRow, rewindRows } from "./rewind-rows.ts";
import { type HowFar, lastTurns, promptOf, turnsOf } from "./turns.ts";

const TURN_KINDS = ["assistant", "end"];

/** Carries out rewinds and their undoing. Each stage is a commit, and start-up goes on from the last one. */
export function createRewinder(core: Core, journal: Journal, participants: Participant[], restoreFiles: Restorer) {
  const { transaction, commit } = core.store;
  const rows = rewindRows(core.store);
  const seen = seenFiles(core.store);
  const closing = new AbortController();
  const underWay = new Map<string, Promise<unknown>>();

  function track<Result>(agent: string, work: Promise<Result>): Promise<Result> {
    const tracked = work.finally(() => underWay.delete(agent));
    underWay.set(agent, Promise.allSettled([tracked]));
    return tracked;
  }

  function insistOnIdle({ id, name }: AgentRow) {
    const refuse = (sentence: string) => new ParlorError("refused", sentence);
    if (underWay.has(id)) throw refuse(`${name}'s files are still being restored. Try again in a moment.`);
    if (isOpen(core.runs.latest(id))) throw refuse(`${name} is still working. Stop it first.`);
    if (describeQueue(core, id).length > 0)
      throw refuse(`${name} has a message of yours queued. Stop it first, which takes that back.`);
  }

  /** Decides what becomes of each file, once nothing that was dropped can change it any more. */
  async function plan(row: RewindRow): Promise<RewindRow> {
    const { calls, keepFiles, taken } = row.record;
    await Promise.all(participants.map(({ name, quiet }) => name in taken && quiet?.(taken[name], closing.signal)));
    if (keepFiles) return row;
    using batch = journal.contents.batch();
    const all = await planFiles(journal, new Set(calls), batch);
    if (all.length === 0) return row;

    const [take, leave] = [new Set(row.record.take), new Set(row.record.leave)];
    const isChosen = ({ path, status }: Planned) =>
      !leave.has(path) && (take.has(path) || status === "clean" || status === "restored");
    const chosen = new Set(choose(all, isChosen));
    const shown = pathsFor(getAgent(core, row.agent));
    const left = withoutImplied(all)
      .filter((planned) => !chosen.has(planned) && planned.status !== "restored" && !leave.has(planned.path))
      .map((planned) => ({ path: shown(planned.path), status: planned.status, why: reasonFor(core, planned) ?? "" }));
    const storeContents = await batch.seal();
    return commit(() => {
      storeContents();
      rows.addSteps(
        row.id,
        [...chosen].map(({ path, now, target }) => ({ path, before: now, after: target })),
      );
      return rows.save({ ...row, state: "restoring", record: { ...row.record, left } });
    });
  }

  async function carryOut(begun: RewindRow, resumed = false): Promise<Rewound> {
    const row = begun.state === "forked" ? await plan(begun) : begun;
    const { id, agent, record } = row;
    const undoing = row.state === "undoing";
    const steps = rows.steps(id).map((step) => (undoing ? { ...step, before: step.after, after: step.before } : step));
    const failed = await restoreFiles(agent, steps, resumed && row === begun);

    const shown = pathsFor(getAgent(core, agent));
    const listed = withoutImplied(steps).map(({ path }) => ({ path: shown(path), why: failed.get(path) }));
    const restored = listed.flatMap(({ path, why }) => (why ? [] : path));
    const left = [
      ...record.left,
      ...listed.flatMap(({ path, why }) => (why ? { path, status: "conflict" as const, why } : [])),
    ];
    const notice = [
      ...record.said,
      ...(restored.length > 0 ? [`${undoing ? "Brought back" : "Restored"} ${counted(restored.length, "file")}.`] : []),
      ...(left.length > 0 ? [`Left ${counted(left.length, "file")} alone.`] : []),
    ].join(" ");

    await commit(() => {
      const rewind = undoing ? undefined : { head: record.from.head ?? 0, base: record.base };
      const entry = append(core, agent, { kind: "notice", text: notice, rewind });
      for (const { path, before, after } of steps) {
        if (!failed.has(path)) seen.replace(agent, readable(path), hexOf(before), hexOf(after));
      }
      rows.dropSteps(id, failed.keys());
      rows.save({ ...row, state: undoing ? "undone" : "done", notice: entry.id, record: { ...record, calls: [] } });
      if (!undoing) return;
      // Only now, so that a lick which was waiting finds the files as they were.
      if (!record.from.held) core.agents.update(agent, { held: 0 });
      startNextRun(core, agent);
      announceQueue(core, agent);
    });
    return { notice, prompt: record.prompt, restored, left, caveats: record.caveats };
  }

  function fork(agent: AgentRow, request: HowFar & Choices & { latest?: number; confirmed?: boolean }) {
    const { latest, confirmed, entry, turns: count, ...choices } = request;
    insistOnIdle(agent);
    if (latest !== undefined && latest !== agent.run) {
      throw new ParlorError("refused", `${agent.name} has had another turn since the preview. Look at it again.`);
    }
    const span = lastTurns(core, agent, { entry, turns: count });
    const turns = turnsOf(core, participants, span);
    const { head, run, model, thinking, held } = agent;
    core.agents.update(agent.id, { held: 1 });
    forkTo(core, agent.id, positionBefore(span.runs[0]));
    const applied = participants.map(({ name, apply }) => ({ name, ...apply(turns, confirmed) }));
    const said = [`Rewound ${counted(span.runs.length, "turn")}.`, ...applied.flatMap(({ said }) => said)];
    if (choices.keepFiles && journal.changes.any(turns.calls)) said.push("Files stay as they are.");
    const gaps = choices.keepFiles ? [] : gapsIn(journal, span, turns.calls);
    if (gaps.length > 0) said.push("Some changes to files could not be restored.");
    const record = {
      ...choices,
      said,
      left: [],
      from: { head, run, model, thinking, held },
      base: span.runs[0].base,
      calls: [...turns.calls],
      prompt: promptOf(core, span),
      caveats: [...gaps, ...lastingEffects(core, turns.calls)],
      taken: Object.fromEntries(applied.map(({ name, taken }) => [name, taken])),
    };
    return rows.insert(agent.id, record, core.clock.now());
  }

  function unfork(agent: AgentRow): RewindRow {
    insistOnIdle(agent);
    const row = rows.lastDone(agent.id);
    const since = row?.notice ? core.entries.walkBack(agent.head, { after: row.notice - 1 }) : [];
    if (!row || since.at(-1)?.id !== row.notice || since.some(({ kind }) => TURN_KINDS.includes(kind))) {
      throw new ParlorError(
        "refused",
        `${agent.name} has no rewind to undo. One can be undone only until the next turn.`,
      );
    }
    const { from, taken } = row.record;
    forkTo(core, agent.id, from);
    const undone = participants.flatMap(({ name, undo }) => (name in taken ? undo(taken[name], agent) : []));
    const record = { ...row.record, said: ["Undid the rewind.", ...undone], left: [], caveats: [] };
    return rows.save({ ...row, state: "undoing", record });
  }

  return {
    insistOnIdle,
    track,
    /** Resolves once the agent's files are no longer being restored. Undefined if they are not. */
    settled: (agent: string) => underWay.get(agent),
    rewind: (agent: AgentRow, request: Parameters<typeof fork>[1]) =>
      track(agent.id, carryOut(transaction(() => fork(agent, request)))),
    undo: (agent: AgentRow) => track(agent.id, carryOut(transaction(() => unfork(agent)))),

    resume() {
      for (const row of rows.unfinished()) {
        track(row.agent, carryOut(row, true)).catch((error) => core.log("A rewind could not be finished.", error));
      }
    },

    /** A rewind that is still waiting for something to stop is left for the next start. */
    close() {
      closing.abort(new ParlorError("disconnected", "Parlor is closing."));
      return Promise.all(underWay.values());
    },
  };
}
