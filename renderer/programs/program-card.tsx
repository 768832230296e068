import { Workflow } from "lucide-react";
import type { Pending } from "../../app/contract/pending.ts";
import type { ProgramReview } from "../../app/contract/programs.ts";
import { dollars } from "../../app/contract/usage.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { QuestionFrame } from "../questions/question-frame.tsx";
import { counted, tokenCount } from "../ui/wording.ts";

export function ProgramCard({ pending, review }: { pending: Pending; review: ProgramReview }) {
  const { reason, steps, forecast, allows } = review;
  const figures = {
    Cost: forecast.usd === null ? "unknown" : dollars(forecast.usd),
    "Model calls": forecast.calls.toLocaleString("en"),
    "Tokens read": tokenCount(forecast.inputTokens),
  };
  return (
    <QuestionFrame
      pending={pending}
      icon={Workflow}
      title="Run this large program?"
      allow="Run it"
      refuse="Deny"
      notePlaceholder="or say what to do instead…"
    >
      <p className="-mt-2 text-muted text-sm">{reason} Still to come, by estimate:</p>
      <div className="well divide-y">
        <dl className="grid grid-cols-3 gap-3 px-3 py-2.5">
          {Object.entries(figures).map(([label, figure]) => (
            <div key={label}>
              <dt className="text-faint text-xs">{label}</dt>
              <dd className="font-medium tabular-nums">{figure}</dd>
            </div>
          ))}
        </dl>
        <ol className="wrap-anywhere list-decimal py-2 pr-3 pl-10 font-mono text-muted text-xs/5 marker:text-faint">
          {steps.map((step, index) => (
            <li key={index}>{revealedLine(step)}</li>
          ))}
        </ol>
      </div>
      <p className="text-faint text-xs">It asks again past {counted(allows, "call")}. Your budgets still apply.</p>
    </QuestionFrame>
  );
}
