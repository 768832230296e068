import { Check, ClipboardList, MessageCircleQuestion } from "lucide-react";
import { Fragment } from "react";
import { type Form, type Inquiry, shownValue, valueIn, whyUnanswered } from "../../app/contract/asking.ts";
import type { Answer } from "../../app/contract/pending.ts";
import { LongText } from "../ui/long-text.tsx";
import { FinishedText } from "./finished-text.tsx";

/** A settled question reads as part of the conversation: what was asked, and under it what was said. */
export function Answered({ question, answer }: { question: Inquiry | Form; answer: Answer }) {
  const Icon = question.kind === "form" ? ClipboardList : MessageCircleQuestion;
  return (
    <article aria-label="Question and answer" className="flex flex-col gap-2 py-2.5">
      <div className="flex gap-2">
        <Icon className="mt-1 text-accent" />
        <div className="wrap-anywhere min-w-0 flex-1">
          {question.kind === "form" ? question.summary : <FinishedText text={question.text} />}
        </div>
      </div>
      {!answer.allowed ? (
        <p className="wrap-anywhere pl-6 text-faint text-sm">{whyUnanswered(question, answer)}</p>
      ) : (
        <div className="flex max-w-[85%] flex-col gap-0.5 self-end rounded-xl rounded-br-sm bg-bubble px-3.5 py-2">
          {question.kind === "form" && <Values form={question} answer={answer} />}
          {answer.chosen?.map((choice) => (
            <p key={choice} className="wrap-anywhere flex gap-1.5">
              <Check className="mt-1 text-muted" /> {choice}
            </p>
          ))}
          {answer.text && <LongText text={answer.text} />}
        </div>
      )}
    </article>
  );
}

function Values({ form, answer }: { form: Form; answer: Answer }) {
  return (
    <dl className="grid grid-cols-[fit-content(45%)_1fr] gap-x-4 gap-y-1 text-sm">
      {form.fields.map((field) => (
        <Fragment key={field.name}>
          <dt className="wrap-break-word text-muted">{field.label}</dt>
          <dd className="wrap-anywhere whitespace-pre-wrap">{shownValue(valueIn(answer.values, field))}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
