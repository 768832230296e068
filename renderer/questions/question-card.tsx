import { Zap } from "lucide-react";
import type { ReactNode } from "react";
import type { Pending } from "../../app/contract/pending.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { NoteCard } from "../memory/note-card.tsx";
import { Button } from "../ui/button.tsx";
import { CheckInCard } from "../usage/check-in-card.tsx";
import { ApprovalCard } from "./approval-card.tsx";
import { settle } from "./pending.ts";
import { PlanCard } from "./plan-card.tsx";
import { QuestionFrame } from "./question-frame.tsx";

export function QuestionCard({ pending }: { pending: Pending }): ReactNode {
  const { question } = pending;
  switch (question.kind) {
    case "approval":
      return <ApprovalCard pending={pending} approval={question} />;
    case "check-in":
      return <CheckInCard pending={pending} />;
    case "memory":
      return <NoteCard pending={pending} review={question} />;
    case "plan":
      return <PlanCard pending={pending} plan={question.plan} />;
    default:
      return (
        <QuestionFrame
          pending={pending}
          icon={Zap}
          title={revealedLine(question.summary)}
          refuse="Dismiss"
          notePlaceholder="Why not (optional)"
          actions={
            <Button look="primary" onClick={() => settle(pending, { allowed: true })}>
              Confirm
            </Button>
          }
        />
      );
  }
}
