import { ParlorError } from "../contract/errors.ts";
import type { FileChanges, RewindPreview } from "../contract/rewind.ts";
import { getAgent } from "../engine/agents.ts";
import { append } from "../engine/transcript.ts";
import type { AgentRow } from "../store/agents.ts";
import { isOpen } from "../store/runs.ts";
import { gapsIn, lastingEffects } from "./caveats.ts";
import { describeFiles, pathsFor, reasonFor } from "./describe-files.ts";
import { choose, isOffered, type Planned, planFiles, touchedBy, withoutImplied } from "./file-plan.ts";
import { isWithin } from "./journal/byte-path.ts";
import type { Journal } from "./journal/journal.ts";
import type { Participant } from "./participant.ts";
import type { Step } from "./restore.ts";
import type { Restorer } from "./restorer.ts";
import { type HowFar, lastTurns, promptOf, turnAt, turnsOf } from "./turns.ts";

/** Shows what turns did to files, and takes that back one file at a time. */
export function createReviewer(journal: Journal, participants: Participant[], restoreFiles: Restorer) {
  const { core, changes, contents } = journal;
  const { commit } = core.store;

  /** Stores the outcome of each merge, so that its diff can be asked for. */
  async function plan(calls: ReadonlySet<string>): Promise<Planned[]> {
    using batch = contents.batch();
    const all = await planFiles(journal, calls, batch);
    if (all.some(({ status }) => status === "mergeable")) await commit(await batch.seal());
    return all;
  }

  /** Tells the user, and the model, which would otherwise go on believing in its change. */
  function tell({ id }: AgentRow, text: string, note: string) {
    append(core, id, { kind: "notice", text });
    // Between a call and its result nothing else may be said.
    if (!isOpen(core.runs.get(getAgent(core, id).run))) append(core, id, { kind: "note", text: note });
  }

  async function take(agent: AgentRow, steps: Step[], key: string) {
    const failed = await restoreFiles(agent.id, steps);
    if (failed.has(key)) throw new ParlorError("refused", `${pathsFor(agent)(key)} was left alone. ${failed.get(key)}`);
    return failed;
  }

  return {
    async preview(agent: AgentRow, howFar: HowFar): Promise<RewindPreview> {
      const span = lastTurns(core, agent, howFar);
      const turns = turnsOf(core, participants, span);
      const listed = withoutImplied(await plan(turns.calls)).flatMap((planned) => {
        const { status, before, after, now, target } = planned;
        const diff = isOffered(planned) ? { from: now, to: target } : { from: before, to: after };
        return status === "restored" ? [] : { ...planned, planned, diff };
      });
      return {
        ...describeFiles(core, agent, listed),
        gaps: gapsIn(journal, span, turns.calls),
        turns: span.runs.length,
        latest: agent.run ?? 0,
        prompt: promptOf(core, span),
        also: participants.flatMap((participant) => participant.plan(turns)),
        lasting: lastingEffects(core, turns.calls),
      };
    },

    async files(agent: AgentRow, entry: number): Promise<FileChanges> {
      const span = turnAt(core, agent, entry);
      const { calls } = turnsOf(core, participants, span);
      const planned = new Map((await plan(calls)).map((one) => [one.path, one]));
      const listed = withoutImplied(touchedBy(changes.of(calls).filter(({ reverts }) => !reverts))).map((one) => ({
        ...one,
        planned: planned.get(one.path),
        diff: { from: one.before, to: one.after },
      }));
      return { ...describeFiles(core, agent, listed), gaps: gapsIn(journal, span, calls) };
    },

    /** It is journalled against the same calls, so a later rewind of the turn still finds an unbroken chain. */
    async revert(agent: AgentRow, entry: number, key: string): Promise<void> {
      const all = await plan(turnsOf(core, participants, turnAt(core, agent, entry)).calls);
      const shown = pathsFor(agent)(key);
      const chosen = choose(all, ({ path }) => path === key);
      if (!chosen.some(({ path }) => path === key)) {
        const planned = all.find(({ path }) => path === key);
        const why = (planned && reasonFor(core, planned)) ?? "It is as it was before this turn.";
        throw new ParlorError("refused", `${shown} cannot be reverted. ${why}`);
      }
      const steps = chosen.map(({ path, now, target, changes }) => {
        return { path, before: now, after: target, suspects: changes.at(-1)?.suspects ?? [] };
      });
      const failed = await take(agent, steps, key);
      await commit(() => {
        for (const step of steps)
          if (!failed.has(step.path)) changes.insert({ ...step, doubt: null, reverts: 1 }, core.clock.now());
        tell(agent, `Reverted ${shown}.`, `The user reverted a change of yours to ${JSON.stringify(shown)}.`);
      });
    },

    async unrevert(agent: AgentRow, entry: number, key: string): Promise<void> {
      const { calls } = turnsOf(core, participants, turnAt(core, agent, entry));
      const newest = new Map(changes.of(calls).map((change) => [change.path, change]));
      const shown = pathsFor(agent)(key);
      if (!newest.get(key)?.reverts) throw new ParlorError("refused", `${shown} was not reverted here.`);
      const reverts = [...newest.values()].filter(({ path, reverts }) => reverts && isWithin(path, key));
      const failed = await take(
        agent,
        reverts.map(({ path, before, after }) => ({ path, before: after, after: before })),
        key,
      );
      await commit(() => {
        for (const { id, path } of reverts) if (!failed.has(path)) changes.remove(id);
        tell(
          agent,
          `Brought back the change to ${shown}.`,
          `The user brought back your change to ${JSON.stringify(shown)}.`,
        );
      });
    },
  };
}
