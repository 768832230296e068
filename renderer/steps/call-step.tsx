import type { CallBlock, ResultBody } from "../../app/contract/entries.ts";
import { inert } from "../../app/contract/visible.ts";
import { useDrawnChat } from "../chat/chat-store.ts";
import { clipLine } from "../code/coloured-line.tsx";
import { useHost } from "../host/host-store.ts";
import { CallLink } from "../preview/call-link.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { CallDetail } from "./call-detail.tsx";
import { CallProgress } from "./call-progress.tsx";
import { type CallState, describeCall } from "./describe-call.ts";
import { type Disclosure, StepLine } from "./step-line.tsx";

const ProgramSteps = deferred(async () => (await import("../programs/program-steps.tsx")).ProgramSteps);

/** A glimpse that shows a command is alive, without opening its row. */
const GLIMPSE_LINES = 3;

interface CallStepProps extends Disclosure {
  id: string;
  call: CallBlock;
  result?: ResultBody;
  denied?: boolean;
  /** Its state for as long as it has neither started nor a result. */
  unstarted: CallState;
  folder: string;
}

export function CallStep({ id, call, result, denied, unstarted, folder, open, onToggle }: CallStepProps) {
  const output = useDrawnChat(({ chat }) => chat?.activity?.running[id]);
  const parked = useHost((host) => host.pending.some((one) => one.call === id));
  const unfinished = parked ? "parked" : output === undefined ? unstarted : "running";
  const state = denied && result?.status === "error" ? "denied" : (result?.status ?? unfinished);
  const { icon: Icon, verb, target, note } = describeCall(call, state, result, folder);
  const change = result?.detail?.type === "change" ? result.detail : undefined;
  const program = result?.detail?.type === "program" ? result.detail : undefined;
  const showsSteps = call.name === "run_program" && (open || state === "running");

  return (
    <>
      <div className="group/step flex *:first:min-w-0">
        <StepLine
          icon={state === "running" || state === "arriving" ? <Spinner /> : <Icon />}
          open={open}
          onToggle={onToggle}
        >
          <span>{verb}</span>
          {target && <span className="truncate font-mono text-ink text-xs">{target}</span>}
          {change && (
            <span className="flex gap-1 text-xs tabular-nums">
              <span className="text-success">+{change.added}</span>
              {!change.created && <span className="text-danger">−{change.removed}</span>}
            </span>
          )}
          {note && (
            <span
              className={`ml-0.5 text-xs ${state === "error" || program?.coverage === "partial" ? "text-danger" : parked ? "text-accent" : "text-faint"}`}
            >
              {note}
            </span>
          )}
          {state === "running" && <CallProgress id={id} />}
        </StepLine>
        {result && <CallLink call={call} result={result} />}
      </div>
      {showsSteps && <ProgramSteps id={id} ended={program} />}
      {open && <CallDetail call={call} result={result} output={output} />}
      {!open && output?.trim() && <Glimpse output={output} />}
    </>
  );
}

function Glimpse({ output }: { output: string }) {
  const lines = inert(output).trimEnd().split("\n").slice(-GLIMPSE_LINES).map(clipLine);
  return (
    <pre className="my-0.5 ml-1.5 overflow-hidden text-ellipsis border-l pl-3.75 text-faint text-xs">
      {lines.join("\n")}
    </pre>
  );
}
