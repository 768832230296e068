import { Check, X } from "lucide-react";
import { isAsking } from "../../app/contract/asking.ts";
import type { SettledBody } from "../../app/contract/entries.ts";
import { describeScope } from "../../app/contract/permission-wording.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { type Disclosure, StepLine } from "../steps/step-line.tsx";
import { deferred } from "../ui/deferred.tsx";
import { LongText } from "../ui/long-text.tsx";
import { ActionView } from "./action-view.tsx";
import { Answered } from "./answered.tsx";
import { PlanText } from "./plan-card.tsx";

const SettledRefinement = deferred(async () => (await import("../refine/settled-refinement.tsx")).SettledRefinement);

/** What a card shrinks to. It opens to what was asked. */
export function SettledLine({ settled, open, onToggle }: Disclosure & { settled: SettledBody }) {
  const { question, answer } = settled;
  if (isAsking(question)) return <Answered question={question} answer={answer} />;
  const note = !answer.allowed && answer.by !== "message" ? answer.text : undefined;
  return (
    <>
      <StepLine icon={answer.allowed ? <Check /> : <X />} open={open} onToggle={onToggle}>
        <span className="truncate">{verdictOf(settled)}</span>
        {note && <span className="min-w-0 shrink-100 truncate text-faint">“{note}”</span>}
      </StepLine>
      {open && (
        <div className="mt-1 mb-2 flex flex-col gap-2 text-muted text-sm wide:ml-5.5">
          {question.kind === "approval" ? (
            <ActionView action={question.action} />
          ) : question.kind === "refinement" ? (
            <SettledRefinement review={question} accepted={answer.allowed} />
          ) : question.kind === "plan" ? (
            <PlanText plan={(answer.allowed && answer.text) || question.plan} />
          ) : (
            <LongText text={revealedLine(question.summary)} />
          )}
          {note && <LongText text={note} />}
        </div>
      )}
    </>
  );
}

function verdictOf({ question, answer: { allowed, always, text, by } }: SettledBody): string {
  if (question.kind === "refinement") {
    const fate = allowed ? "You accepted" : by === "user" ? "You declined" : "Withdrawn with its turn";
    return `${fate}: ${revealedLine(question.summary)}`;
  }
  if (by === "expiry") return "The question expired unanswered";
  if (question.kind === "check-in") return text ? "You steered it" : allowed ? "You let it go on" : "You stopped it";
  if (question.kind === "plan") {
    if (!allowed) return "You did not accept the plan";
    return text && text.trim() !== question.plan ? "You edited and accepted the plan" : "You accepted the plan";
  }
  if (question.kind === "program") return allowed ? "You allowed the program" : "You did not allow the program";
  if (question.kind === "memory") return allowed ? "You kept the note" : "You discarded the note";
  if (question.kind !== "approval") return `${allowed ? "Confirmed" : "Dismissed"}: ${revealedLine(question.summary)}`;
  if (!allowed) return by === "stop" ? "Denied by Stop" : by === "message" ? "Denied by your message" : "You denied it";
  const scope = always === undefined ? undefined : question.scopes[always];
  return scope ? `You always allow ${describeScope(scope)}` : "You allowed it once";
}
