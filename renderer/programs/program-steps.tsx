import { Check, Circle, Square, TriangleAlert } from "lucide-react";
import type { ProgramView, StepView } from "../../app/contract/programs.ts";
import { costInWords } from "../../app/contract/usage.ts";
import { revealedLine } from "../../app/contract/visible.ts";
import { useChat } from "../chat/chat-store.ts";
import { Spinner } from "../ui/spinner.tsx";
import { counted } from "../ui/wording.ts";

const MARKS = {
  waiting: <Circle />,
  running: <Spinner />,
  done: <Check />,
  failed: <TriangleAlert className="text-danger" />,
  stopped: <Square />,
};

/** A program's steps and spend: `ended` once it has a result, and until then as the host reports them. */
export function ProgramSteps({ id, ended }: { id: string; ended?: ProgramView }) {
  const live = useChat(({ chat }) => chat?.activity?.progress[id]?.program);
  const program = ended ?? live;
  if (!program) return null;
  const { steps, cost } = program;
  return (
    <div className="well mt-1 mb-2 divide-y text-xs wide:ml-5.5">
      <ol aria-label="Steps of the program" className="flex flex-col gap-1.5 px-3 py-2.5">
        {steps.map((step) => (step.op === "answer" ? null : <Step key={step.name} step={step} />))}
      </ol>
      <p className="flex justify-between gap-3 px-3 py-1.5 text-faint tabular-nums">
        <span>{counted(cost.requests, "model call")}</span>
        <span>
          Spent <span className="text-ink">{costInWords(cost)}</span>
        </span>
      </p>
    </div>
  );
}

function Step({ step: { op, name, state, count, note } }: { step: StepView }) {
  const shown = state === "done" && count?.failed ? "failed" : state;
  return (
    <li className="flex items-start gap-2">
      <span role="img" aria-label={shown} className="flex h-5 shrink-0 items-center text-faint *:size-3.5">
        {MARKS[shown]}
      </span>
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 leading-5">
        <span className={`max-w-full truncate font-mono ${state === "waiting" ? "text-faint" : "text-ink"}`}>
          {op} {name !== op && <span className="text-faint">{revealedLine(name)}</span>}
        </span>
        {state === "running" && count && <Bar name={name} {...count} />}
        {!!count?.failed && <span className="text-danger tabular-nums">{count.failed} failed</span>}
        {note && <span className="wrap-anywhere min-w-0 text-muted">{revealedLine(note)}</span>}
      </div>
    </li>
  );
}

function Bar({ name, done, total }: { name: string; done: number; total: number }) {
  return (
    <span className="flex min-w-36 flex-1 items-center gap-2 text-muted tabular-nums">
      <span
        role="progressbar"
        aria-label={`Pieces of ${name}`}
        aria-valuenow={done}
        aria-valuemax={total}
        className="h-1 flex-1 overflow-hidden rounded-full bg-selected"
      >
        <span className="block h-full bg-accent transition-[width]" style={{ width: `${(100 * done) / total}%` }} />
      </span>
      {done.toLocaleString("en")} of {total.toLocaleString("en")}
    </span>
  );
}
