import { hash } from "node:crypto";
import { activeCone } from "../cones/cones.ts";
import type { TriggerKind } from "../contract/licks.ts";
import type { Core } from "../engine/core.ts";
import type { Problem } from "./definitions.ts";
import type { Channel } from "./outbox.ts";

/** A wrong file pasted into the crontab is one mistake, not a thousand licks. The rest follow as these are mended. */
const MAX_PROBLEMS = 20;

export function fewProblems(problems: Problem[]): Problem[] {
  return problems.slice(0, MAX_PROBLEMS);
}

const identityOf = ({ text, about }: Problem) => hash("sha1", `${text.replace(/, line \d+:/, "")}\n${about}`);

/**
 * Raises one lick for each problem that is new. It goes to whoever may have caused it, so that a file's name
 * is no way to speak to another cone. One that a rewind brings back is no news.
 */
export function tellOfProblems(
  core: Core,
  channels: Record<TriggerKind, Channel>,
  problems: Problem[],
  suspectsOf: (file: string) => string[],
  restoring: ReadonlySet<string>,
): void {
  const told = new Set(core.facts.get("lickProblems"));
  for (const problem of problems) {
    if (told.has(identityOf(problem))) continue;
    told.add(identityOf(problem));
    const { kind, file, text, quiet } = problem;
    for (const agent of suspectsOf(file).length > 0 ? suspectsOf(file) : [activeCone(core).id]) {
      if (restoring.has(agent)) continue;
      channels[kind].raise({
        agent,
        source: file,
        title: `Problem in licks/${file}`,
        severity: "error",
        alone: true,
        quiet,
        line: "An entry in licks/ does not work as written; the rest do. Mend it if it is yours, or tell the user.",
        shown: "An entry in licks/ does not work as written; the rest do.",
        body: text,
      });
    }
  }
  core.facts.set("lickProblems", problems.map(identityOf));
}
