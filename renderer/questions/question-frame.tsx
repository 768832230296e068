import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Pending } from "../../app/contract/pending.ts";
import { useHost } from "../host/host-store.ts";
import { moment } from "../licks/moment.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { CONTROL } from "../ui/field.tsx";
import { belongsToIme } from "../ui/keys.tsx";
import { useAnswerDraft } from "./answer-drafts.ts";
import { settle } from "./pending.ts";
import { useArmed } from "./use-armed.ts";

interface PendingCardProps {
  pending: Pending;
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions: ReactNode;
  /** What becomes of it if nobody answers. */
  lapse?: string;
}

/** What every question to a person has. It never takes the focus, and its buttons wait a moment. */
export function PendingCard({ pending, icon, title, children, actions, lapse = "denied" }: PendingCardProps) {
  const armed = useArmed();
  const scoop = useHost((host) => host.agents.find(({ id, scoop }) => id === pending.agent && scoop)?.name);
  return (
    <div className="animate-appear pt-2.5 pb-2">
      <Card
        tone="question"
        icon={icon}
        title={scoop ? `${scoop} asks: ${title}` : title}
        actions={
          <fieldset disabled={!armed} className="flex min-w-0 flex-1 flex-wrap gap-2">
            {actions}
          </fieldset>
        }
      >
        {children}
        {pending.expiresAt !== null && (
          <p className="text-faint text-xs">
            Without an answer by {moment(pending.expiresAt)} it will be {lapse}, so that later work is not held up.
          </p>
        )}
      </Card>
    </div>
  );
}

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
