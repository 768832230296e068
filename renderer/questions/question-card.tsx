import type { ReactNode } from "react";
import type { Pending } from "../../app/contract/pending.ts";
import { LickQuestion } from "../licks/lick-card.tsx";
import { NoteCard } from "../memory/note-card.tsx";
import { deferred } from "../ui/deferred.tsx";
import { CheckInCard } from "../usage/check-in-card.tsx";
import { ApprovalCard } from "./approval-card.tsx";
import { PlanCard } from "./plan-card.tsx";

const InquiryCard = deferred(async () => (await import("./inquiry-card.tsx")).InquiryCard);
const ProgramCard = deferred(async () => (await import("../programs/program-card.tsx")).ProgramCard);
const FormCard = deferred(async () => (await import("./form-card.tsx")).FormCard);
const RefinementCard = deferred(async () => (await import("../refine/refinement-card.tsx")).RefinementCard);

export function QuestionCard({ pending }: { pending: Pending }): ReactNode {
  const { question } = pending;
  switch (question.kind) {
    case "approval":
      return <ApprovalCard pending={pending} approval={question} />;
    case "question":
      return <InquiryCard pending={pending} inquiry={question} />;
    case "form":
      return <FormCard pending={pending} form={question} />;
    case "program":
      return <ProgramCard pending={pending} review={question} />;
    case "refinement":
      return <RefinementCard pending={pending} review={question} />;
    case "check-in":
      return <CheckInCard pending={pending} />;
    case "memory":
      return <NoteCard pending={pending} review={question} />;
    case "plan":
      return <PlanCard pending={pending} plan={question.plan} />;
    case "lick":
      return <LickQuestion pending={pending} decision={question} />;
  }
}
