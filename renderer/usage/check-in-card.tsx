import { Gauge } from "lucide-react";
import type { Pending } from "../../app/contract/pending.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { QuestionFrame } from "../questions/question-frame.tsx";

export function CheckInCard({ pending }: { pending: Pending }) {
  return (
    <QuestionFrame
      pending={pending}
      icon={Gauge}
      title="Should it go on?"
      allow="Go on"
      refuse="Stop here"
      refuseWithNote="Steer"
      notePlaceholder="or steer it…"
    >
      <p className="wrap-anywhere -mt-2 text-muted text-sm">{revealedLine(pending.question.summary)}</p>
    </QuestionFrame>
  );
}
