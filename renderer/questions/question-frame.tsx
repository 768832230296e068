import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { CONTROL } from "../ui/field.tsx";
import { belongsToIme } from "../ui/keys.tsx";
import { useAnswerDraft } from "./answer-drafts.ts";
import { settle } from "./pending.ts";
import { PendingCard, type PendingCardProps } from "./pending-card.tsx";

interface QuestionFrameProps extends Omit<PendingCardProps, "actions"> {
  /** The word for a plain yes. */
  allow?: string;
  /** The buttons for any other yes. */
  actions?: ReactNode;
  /** The word for no. */
  refuse: string;
  /** For a question where a note makes it something other than a no. */
  refuseWithNote?: string;
  /** Left out where nobody would read a note. */
  notePlaceholder?: string;
}

/** A question that takes a yes or a no. No key but one on its own button says yes. */
export function QuestionFrame({
  allow,
  actions,
  refuse,
  refuseWithNote = refuse,
  notePlaceholder,
  ...card
}: QuestionFrameProps) {
  const [note, setNote] = useAnswerDraft(card.pending, "note", "");
  const deny = () => settle(card.pending, { allowed: false, text: note.trim() || undefined });

  return (
    <PendingCard
      {...card}
      actions={
        <>
          {allow && (
            <Button look="primary" onClick={() => settle(card.pending, { allowed: true })}>
              {allow}
            </Button>
          )}
          {actions}
          <div className="flex min-w-56 flex-1 gap-2">
            <Button onClick={deny}>{note.trim() ? refuseWithNote : refuse}</Button>
            <input
              hidden={!notePlaceholder}
              aria-label={`Note to ${refuseWithNote.toLowerCase()} with`}
              placeholder={notePlaceholder}
              autoComplete="off"
              value={note}
              onChange={(event) => setNote(event.target.value)}
              onKeyDown={(event) => {
                if (event.key !== "Enter" || belongsToIme(event.nativeEvent) || !note.trim()) return;
                event.preventDefault();
                void deny();
              }}
              className={`${CONTROL} h-8!`}
            />
          </div>
        </>
      }
    />
  );
}
