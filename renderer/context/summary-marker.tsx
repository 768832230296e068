import { FoldVertical } from "lucide-react";
import type { SummaryBody } from "../../app/contract/entries.ts";
import { type Disclosure, StepLine } from "../steps/step-line.tsx";
import { LongText } from "../ui/long-text.tsx";
import { counted } from "../ui/wording.ts";

const FIRST_CHARS = 4000;

/** Marks where the model's view was compacted. Everything above it is still here to read. */
export function SummaryMarker({ summary, ...disclosure }: { summary: SummaryBody } & Disclosure) {
  return (
    <div className="py-2">
      <div className="flex items-center gap-3 before:flex-1 before:border-t before:border-line-strong before:border-dashed after:flex-1 after:border-t after:border-line-strong after:border-dashed">
        <StepLine icon={<FoldVertical />} {...disclosure}>
          {summary.trimmed ? "Trimmed" : "Compacted"}{" "}
          {summary.rounds > 0 ? counted(summary.rounds, "round") : "earlier messages"}
          {summary.mechanical && <span className="text-warning">· outline only</span>}
        </StepLine>
      </div>
      {disclosure.open && (
        <section
          aria-label="Summary"
          className="mt-2 rounded-lg border bg-bubble/40 px-3.5 py-2.5 text-muted text-sm/5.5"
        >
          <p className="mb-2 text-faint text-xs">
            {summary.mechanical && "The model could not write a summary, so Parlor made this outline. "}
            {summary.trimmed
              ? "This agent's role keeps only its latest rounds in view. It can search and recall the earlier ones."
              : "The model reads this in place of the earlier rounds, and can recall any of them word for word."}
          </p>
          {!summary.trimmed && <LongText text={summary.prose} firstChars={FIRST_CHARS} />}
        </section>
      )}
    </div>
  );
}
