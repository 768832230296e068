import { Sprout } from "lucide-react";
import type { Pending } from "../../app/contract/pending.ts";
import type { RefinementReview } from "../../app/contract/refine.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { OUTSIDE } from "../memory/note-text.tsx";
import { useSettling } from "../questions/pending.ts";
import { QuestionFrame } from "../questions/question-frame.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { OutcomeLine } from "../ui/form.tsx";
import { RefinedParts } from "./refined-parts.tsx";

export function RefinementCard({ pending, review }: { pending: Pending; review: RefinementReview }) {
  const settling = useSettling(pending);
  return (
    <QuestionFrame
      pending={pending}
      icon={Sprout}
      title="Accept this refinement?"
      refuse="Decline"
      notePlaceholder="with a note (optional)"
      actions={
        <Button look="primary" onClick={() => settling.send({ allowed: true })}>
          Accept
        </Button>
      }
    >
      <p className="wrap-anywhere -mt-2 text-muted text-sm">{revealedLine(review.summary)}</p>
      <RefinedParts cone={pending.agent} parts={review.parts} />
      {review.fedBy && (
        <Callout tone="warn">
          It was written after {OUTSIDE[review.fedBy]} reached this conversation, so it may carry a stranger's words
          into later work.
        </Callout>
      )}
      <p className="text-faint text-xs">Nothing is held up meanwhile, and you can roll it back later.</p>
      <OutcomeLine outcome={settling.outcome} />
    </QuestionFrame>
  );
}
