import { MessageCircleQuestion } from "lucide-react";
import { type Inquiry, MAX_ANSWER_CHARS } from "../../app/contract/asking.ts";
import type { Pending } from "../../app/contract/pending.ts";
import { GROWING_CONTROL, submitOnEnter } from "../ui/text-area.tsx";
import { counted } from "../ui/wording.ts";
import { useAnswerDraft } from "./answer-drafts.ts";
import { AskingFrame } from "./asking-frame.tsx";
import { ChoiceList } from "./choice-list.tsx";
import { FinishedText } from "./finished-text.tsx";
import { settle } from "./pending.ts";

export function InquiryCard({ pending, inquiry }: { pending: Pending; inquiry: Inquiry }) {
  const { choices, multiple } = inquiry;
  const [chosen, setChosen] = useAnswerDraft<string[]>(pending, "chosen", []);
  const [text, setText] = useAnswerDraft(pending, "text", "");
  // A short question is its own title. A longer one is Markdown, and goes below.
  const isTitle = inquiry.text === inquiry.summary && !/[`*[]/.test(inquiry.text);
  const excess = text.trim().length - MAX_ANSWER_CHARS;

  return (
    <AskingFrame
      pending={pending}
      icon={MessageCircleQuestion}
      title={isTitle ? inquiry.text : "A question for you"}
      submit="Answer"
      refuse="Dismiss"
      ready={(chosen.length > 0 || text.trim() !== "") && excess <= 0}
      onSubmit={() => settle(pending, { allowed: true, chosen, text })}
    >
      {!isTitle && <FinishedText text={inquiry.text} />}
      <fieldset aria-label={inquiry.summary} className="flex min-w-0 flex-col gap-1.5">
        {multiple && <p className="-mt-1 pb-0.5 text-faint text-xs">Choose any number.</p>}
        {choices.length > 0 && (
          <ChoiceList choices={choices} multiple={multiple} chosen={chosen} onChoose={setChosen} />
        )}
        <textarea
          aria-label="Your answer"
          placeholder={choices.length === 0 ? "Your answer…" : chosen.length > 0 ? "Add to that…" : "Something else…"}
          rows={1}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={submitOnEnter}
          className={`${GROWING_CONTROL} max-h-64`}
        />
        {excess > 0 && (
          <p role="alert" className="text-danger text-xs">
            That is {counted(excess, "character")} too long. Send it as a message instead.
          </p>
        )}
      </fieldset>
    </AskingFrame>
  );
}
