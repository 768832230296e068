import { Gauge } from "lucide-react";
import type { Pending } from "../../app/contract/pending.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { settle } from "../questions/pending.ts";
import { QuestionFrame } from "../questions/question-frame.tsx";
import { Button } from "../ui/button.tsx";

export function CheckInCard({ pending }: { pending: Pending }) {
  return (
    <QuestionFrame
      pending={pending}
      icon={Gauge}
      title="Should it go on?"
      refuse="Stop here"
      refuseWithNote="Steer"
      notePlaceholder="or steer it…"
      actions={
        <Button look="primary" onClick={() => settle(pending, { allowed: true })}>
          Go on
        </Button>
      }
    >
      <p className="wrap-anywhere -mt-2 text-muted text-sm">{revealedLine(pending.question.summary)}</p>
    </QuestionFrame>
  );
}
