import type { JournalUsage } from "../contract/rewind.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import type { Environment, Home } from "../home.ts";
import type { Licks } from "../licks/licks.ts";
import type { Policy } from "../policy/policy.ts";
import type { RunRow } from "../store/runs.ts";
import { touchedBy, withoutImplied } from "./file-plan.ts";
import { createCollector } from "./journal/collector.ts";
import { openJournal } from "./journal/journal.ts";
import { type Version, whyUnknown } from "./journal/version.ts";
import type { Participant } from "./participant.ts";
import { recording } from "./recording.ts";
import { recount } from "./recount.ts";
import { createRestorer } from "./restorer.ts";
import { createReviewer } from "./review.ts";
import { createRewinder } from "./rewinder.ts";
import { trackedFolders } from "./tracked-folders.ts";
import { type Span, turnsOf } from "./turns.ts";

export interface RewindOptions {
  home: Home;
  env: Environment;
  policy: Policy;
  unnoticed: Licks["unnoticed"];
}

export type Rewinds = ReturnType<typeof openRewinds>;

/** The journal and all that is built on it. Call `resume` before the engine resumes, and `close` after it has closed. */
export function openRewinds(core: Core, { home, env, policy, unnoticed }: RewindOptions) {
  const folders = trackedFolders(policy, home, env);
  const journal = openJournal(core, home, folders);
  const participants: Participant[] = [];
  const restoreFiles = createRestorer(journal, unnoticed);
  const rewinder = createRewinder(core, journal, participants, restoreFiles);
  const collector = createCollector(journal);

  function tally(run: RunRow) {
    if (run.steps === 0) return {};
    const agent = getAgent(core, run.agent);
    const links = core.entries.walkBack(agent.head, { after: run.base ?? 0 });
    return count({ agent, runs: [run], links });
  }

  function count(span: Span) {
    const { calls } = turnsOf(core, participants, span);
    const isWork = ({ before, after }: { before: Version; after: Version }) =>
      ![before, after].some((version) => whyUnknown(version) === "ignored" || whyUnknown(version) === "git");
    const failed = journal.changes.gapsOf(calls).some(({ failed }) => failed);
    const filesChanged = withoutImplied(touchedBy(journal.changes.of(calls))).filter(isWork).length;
    return { filesChanged, ...(failed && { unrestorable: true as const }) };
  }

  core.features.add(recording(journal, folders), {
    tally,
    beforeRound: ({ agent }) => rewinder.settled(agent.id)?.then(() => {}),
    onRunEnded: () => core.store.afterCommit(collector.consider),
  });

  return {
    journal,
    rewinder,
    reviewer: createReviewer(journal, participants, restoreFiles),
    join: <Taken>(participant: Participant<Taken>) => void participants.push(participant as Participant),
    recount: (call: string) => recount(core, call, count),
    usage: (): Promise<JournalUsage> => collector.usage(),

    resume() {
      void journal.recover();
      rewinder.resume();
    },

    async close() {
      await rewinder.close();
      await journal.close();
      await collector.drained();
    },
  };
}
