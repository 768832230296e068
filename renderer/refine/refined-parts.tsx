import { BookMarked, GraduationCap, ScrollText } from "lucide-react";
import type { RefinedPart } from "../../app/contract/refine.ts";
import { revealed, revealedLine } from "../../app/contract/visible.ts";
import { Diff } from "../code/diff.tsx";
import { goTo } from "../search/go-to.ts";

const ICONS = { note: BookMarked, skill: GraduationCap, instructions: ScrollText };

/** Each thing that a refinement changes: the diff, why, and the words that it rests on. */
export function RefinedParts({ cone, parts }: { cone: string; parts: RefinedPart[] }) {
  return (
    <ul className="flex flex-col gap-2.5">
      {parts.map(({ target, label, patch, reasons }) => {
        const Icon = ICONS[target];
        return (
          <li key={label + patch} className="well divide-y text-ink text-sm">
            <p className="flex flex-wrap items-center gap-x-2 px-3 py-1.5 font-medium">
              <Icon className="size-3.5 text-faint" /> {label}
              {target === "skill" && <span className="font-normal text-faint text-xs">for every cone</span>}
            </p>
            <Diff unclipped path={label} patch={revealed(patch)} />
            {reasons.map(({ why, evidence: { entry, speaker, excerpt } }) => (
              <div key={why + entry} className="wrap-anywhere flex flex-col items-start gap-1 px-3 py-2">
                <p>{revealedLine(why)}</p>
                <button
                  type="button"
                  title="Show it in the conversation"
                  className="min-h-6 border-line-strong border-l-2 pl-2 text-left text-muted text-xs hover:border-accent hover:text-ink"
                  onClick={() => goTo(cone, { entry, query: "" })}
                >
                  <span className="font-medium">{speaker}:</span> {revealedLine(excerpt)}
                </button>
              </div>
            ))}
          </li>
        );
      })}
    </ul>
  );
}
