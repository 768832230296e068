import { Inbox } from "lucide-react";
import type { Entry } from "../../app/contract/entries.ts";
import type { Pending } from "../../app/contract/pending.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { type Disclosure, StepLine } from "../steps/step-line.tsx";
import { QuestionCard } from "./question-card.tsx";

/** A proposal holds nothing up and never expires, so the user may leave it and write about something else. */
export function isPassedOver({ question, askedAt }: Pending, entries: Entry[]): boolean {
  if (question.kind !== "refinement" && question.kind !== "memory") return false;
  return (entries.findLast((entry) => entry.kind === "user")?.at ?? 0) > askedAt;
}

/** Cards sit below the newest reply, which a tall one would keep out of view for as long as it waits. */
export function PassedOver({ pending, ...disclosure }: Disclosure & { pending: Pending }) {
  return (
    <>
      <StepLine icon={<Inbox className="text-accent" />} {...disclosure}>
        <span className="truncate">Still to decide · {revealedLine(pending.question.summary)}</span>
      </StepLine>
      {disclosure.open && <QuestionCard pending={pending} />}
    </>
  );
}
