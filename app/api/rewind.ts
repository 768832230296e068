import { branchCone, freeName } from "../cones/branches.ts";
import { findAgent } from "../cones/cones.ts";
import type { NoticeBody } from "../contract/entries.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Core } from "../engine/core.ts";
import { positionBefore } from "../engine/fork.ts";
import { append } from "../engine/transcript.ts";
import { diffOf } from "../rewind/describe-files.ts";
import type { Version } from "../rewind/journal/version.ts";
import { promptOf, turnAt } from "../rewind/turns.ts";
import { pageFrom } from "./chat.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function rewindHandlers({ core, home, rewinds }: Services): HandlersOf<"rewind" | "review" | "journal"> {
  const { rewinder, reviewer } = rewinds;
  return {
    "rewind.preview": ({ to, ...howFar }) => reviewer.preview(findAgent(core, to), howFar),
    "rewind.apply": ({ to, ...request }) => rewinder.rewind(findAgent(core, to), request),
    "rewind.undo": ({ to }) => rewinder.undo(findAgent(core, to)),

    "rewind.dropped"({ notice, from }) {
      const mark = core.entries.ownerOf(notice) && core.entries.get<NoticeBody>(notice).rewind;
      if (!mark || !core.entries.ownerOf(mark.head))
        throw new ParlorError("not-found", "Those turns are no longer stored.");
      return pageFrom(core, core.entries.newestThrough(mark.head, from ?? mark.head), mark.base ?? 0);
    },

    "rewind.branch": ({ to, entry, name }) =>
      core.store.transaction(() => {
        const original = findAgent(core, to);
        const turn = turnAt(core, original, entry);
        const position = positionBefore(turn.runs[0]);
        const cone = branchCone(core, home, original, { name: name ?? branchName(core, original.name), position });
        append(core, cone.id, {
          kind: "notice",
          text: `Branched from ${original.name}. Both work on the same files.`,
          branched: true,
        });
        return { cone, prompt: promptOf(core, turn) };
      }),

    "review.files": ({ to, entry }) => reviewer.files(findAgent(core, to), entry),

    "review.revert"({ to, entry, key, undo }) {
      const agent = findAgent(core, to);
      rewinder.insistOnIdle(agent);
      return rewinder.track(agent.id, (undo ? reviewer.unrevert : reviewer.revert)(agent, entry, key));
    },

    "journal.diff": ({ from, to }) => diffOf(rewinds.journal, from as Version, to as Version),
    "journal.usage": rewinds.usage,
  };
}

function branchName(core: Core, original: string): string {
  const stem = original.replace(/ \(branch(?: \d+)?\)$/, "");
  return freeName(core, stem, (number) => (number === 1 ? " (branch)" : ` (branch ${number})`));
}
