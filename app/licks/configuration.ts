import { ParlorError } from "../contract/errors.ts";
import { TRIGGER_NOUNS, type TriggerKind } from "../contract/licks.ts";
import type { Core } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import { ID_PREFIX } from "../scoops/scoop-rows.ts";
import { takingTurns } from "../taking-turns.ts";
import type { Authority } from "./authority.ts";
import { openConsent } from "./consent.ts";
import { fileOf, keyOf, type Named } from "./definitions.ts";
import { type Change, editedFile, storeFile } from "./edit-files.ts";
import { readDefinitions, readLickFiles } from "./licks-folder.ts";
import type { Channel, Outbox } from "./outbox.ts";
import { fewProblems, tellOfProblems } from "./problem-licks.ts";
import { fingerprint, reconcile } from "./reconcile.ts";
import { type Suspect, suspectsFor } from "./suspects.ts";
import { findTarget, isDefaultTarget, resolveTarget, targetOf } from "./targets.ts";
import type { Trigger } from "./trigger.ts";
import type { TriggerRow, TriggerRows } from "./trigger-rows.ts";

export interface ConfigurationParts {
  core: Core;
  home: Home;
  outbox: Outbox;
  rows: TriggerRows;
  channels: Record<TriggerKind, Channel>;
  authority: Authority;
  atWork(): Suspect[];
  /** The agents whose files a rewind is writing. */
  restoring: ReadonlySet<string>;
  /** Gets every trigger, paused or not, after each change. */
  apply(triggers: Trigger[]): void;
}

/** What licks/ says, kept in force. */
export function openConfiguration({
  core,
  home,
  outbox,
  rows,
  channels,
  authority,
  atWork,
  restoring,
  apply,
}: ConfigurationParts) {
  const consent = openConsent(core, outbox, rows, authority, reload);
  const folder = () => realOrSame(home.licks);
  const vouched = new Set<string>();
  let current = { basis: "", triggers: [] as Trigger[], problems: [] as string[] };
  /** Who was at work during a reading that could not be stored. They still answer for it. */
  let unanswered: Suspect[] = [];
  /** Scoops come and go by the dozen, and matter only where one is named. */
  let namesScoop = false;
  const edits = takingTurns();

  /** Applies the files if they, or the agents that they name, have changed. Cheap otherwise. */
  function refresh(): void {
    const real = folder();
    const files = readLickFiles(real);
    namesScoop = files.some((file) => "text" in file && /scoop:/i.test(file.text));
    const agents = files.length === 0 ? [] : namesScoop ? core.agents.present() : core.agents.cones();
    const basis = JSON.stringify([files, agents.map((one) => [one.id, one.name, one.archived, one.folder, one.mode])]);
    if (basis === current.basis) return;

    const suspects = [...new Map([...unanswered, ...atWork()].map((one) => [JSON.stringify(one), one])).values()];
    const suspectsOf = (file: string) => suspectsFor(core, authority, suspects, real, file);
    const { definitions, problems } = readDefinitions(files);
    try {
      // With nothing set up now or before, a start costs no commit.
      const unused = files.length === 0 && rows.all().length === 0 && !core.facts.get("lickProblems")?.length;
      const triggers = unused
        ? []
        : core.store.transaction(() => {
            const triggers = reconcile({ core, home, rows, consent, suspectsOf, vouched }, definitions, problems);
            tellOfProblems(core, channels, fewProblems(problems), suspectsOf, restoring);
            outbox.log.announce();
            // Before the commit's events, which may ask for another reading.
            current = { basis, triggers, problems: fewProblems(problems).map(({ text }) => text) };
            return triggers;
          });
      if (unused) current = { basis, triggers, problems: [] };
      unanswered = [];
      apply(current.triggers);
      for (const trigger of current.triggers) followRename(trigger);
    } catch (error) {
      unanswered = suspects;
      current.basis = "";
      core.log("licks/ could not be applied.", error);
    }
  }

  function reload(): void {
    current.basis = "";
    refresh();
  }

  /** The binding already holds; this keeps the file saying the same. */
  function followRename(trigger: Trigger): void {
    const isStale = ({ target, agent }: Trigger) => !isDefaultTarget(target) && findTarget(core, target)?.id !== agent;
    if (!isStale(trigger)) return;
    inTurn(async () => {
      const latest = current.triggers.find(({ id }) => id === trigger.id);
      const agent = latest && isStale(latest) && core.agents.get(latest.agent);
      if (agent) await storeFile(folder(), latest, editedFile(folder(), latest, { target: targetOf(agent) }));
    }).catch((error) => core.log(`licks/${fileOf(trigger)} could not follow a rename.`, error));
  }

  /** Edits take turns, each between two readings. */
  function inTurn(edit: () => Promise<void>): Promise<void> {
    return edits.inTurn(async () => {
      refresh();
      await edit();
      refresh();
    });
  }

  return {
    refresh,
    triggers: () => current.triggers,
    problems: () => current.problems,
    settled: edits.settled,

    /** For when an agent has changed or gone. */
    followAgent(id: string): void {
      const isInUse = current.triggers.length + current.problems.length > 0;
      if (isInUse && (namesScoop || !id.startsWith(ID_PREFIX))) refresh();
    },

    /** `cron:brief` tells it from a watch of the same name. */
    find(name: string): Trigger {
      refresh();
      const typed = name.trim().toLowerCase();
      const [found, ...more] = current.triggers.filter((one) => one.name === typed || keyOf(one) === typed);
      if (!found)
        throw new ParlorError("not-found", `Nothing is named "${name}". Run "parlor licks" to see what is set up.`);
      if (more.length === 0) return found;
      throw new ParlorError("invalid", `Say which: ${[found, ...more].map(keyOf).join(" or ")}.`);
    },

    /** The user's own edit needs no further yes, whoever is at work meanwhile. An agent's is judged as its files are. */
    save: (named: Named, change: Change & { target: string }, isNew: boolean, byUser: boolean) =>
      inTurn(async () => {
        if (isNew && current.triggers.some((one) => keyOf(one) === keyOf(named))) {
          throw new ParlorError("refused", `There is already a ${TRIGGER_NOUNS[named.kind]} named ${named.name}.`);
        }
        const target = targetOf(resolveTarget(core, change.target, named.kind === "webhook"));
        const text = editedFile(folder(), named, { ...change, target }) ?? "";
        const { definitions } = readDefinitions([{ kind: named.kind, file: fileOf(named), text }]);
        for (const saved of definitions) if (byUser && saved.name === named.name) vouched.add(fingerprint(saved));
        try {
          await storeFile(folder(), named, text);
          reload();
        } finally {
          vouched.clear();
        }
      }),

    /** Forgets it at once, so that a webhook made again has a new address. */
    remove: (trigger: Trigger) =>
      inTurn(async () => {
        await storeFile(folder(), trigger, editedFile(folder(), trigger));
        refresh();
        rows.delete(trigger.id);
      }),

    /** With null it resumes them, which is also the user's yes to one that waits for it. */
    pause(triggers: Trigger[], paused: TriggerRow["paused"]): void {
      core.store.transaction(() => {
        for (const trigger of triggers) {
          const row = rows.get(trigger.id);
          const agrees = row && paused === null && trigger.paused === "unapproved";
          rows.update(trigger.id, { paused, ...(agrees && consent.agree(row)) });
        }
        core.store.afterCommit(reload);
      });
    },
  };
}
