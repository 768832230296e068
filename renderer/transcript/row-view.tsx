import { CircleAlert, CircleStop, Info, type LucideIcon, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import type { Agent } from "../../app/contract/agents.ts";
import type { EndBody } from "../../app/contract/entries.ts";
import { SummaryMarker } from "../context/summary-marker.tsx";
import { LickCard } from "../licks/lick-card.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { PassedOver } from "../questions/passed-over.tsx";
import { QuestionCard } from "../questions/question-card.tsx";
import { SettledLine } from "../questions/settled-line.tsx";
import { RewindNotice } from "../rewind/rewind-notice.tsx";
import { FilesChanged, TurnActions } from "../rewind/turn-rows.tsx";
import { Reply } from "../sprinkles/dip.tsx";
import { CallStep } from "../steps/call-step.tsx";
import { type Disclosure, StepLine } from "../steps/step-line.tsx";
import { ThinkingStep } from "../steps/thinking-step.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { LinkButton } from "../ui/link-button.tsx";
import { counted, duration } from "../ui/wording.ts";
import { costParts, TurnCost } from "../usage/turn-cost.tsx";
import { FailureCard, retry } from "./failure-card.tsx";
import type { Row } from "./row.ts";
import { Status } from "./status.tsx";
import { UserMessage } from "./user-message.tsx";

const INCOMPLETE = {
  length: "Incomplete: the reply reached its length limit.",
  interrupted: "Incomplete: the reply was interrupted.",
  refused: "Incomplete: the provider stopped this reply.",
};

interface RowViewProps extends Disclosure {
  row: Row;
  agent: Agent;
}

export function RowView(props: RowViewProps) {
  return (
    // The list turns the pointer off while it scrolls, which is all the time while it follows a stream.
    <div className="column pointer-events-auto flow-root">
      <RowContent {...props} />
    </div>
  );
}

function RowContent({ row, agent, ...disclosure }: RowViewProps): ReactNode {
  switch (row.type) {
    case "user":
      return (
        <UserMessage entry={row.entry} actions={row.turn && <TurnActions agent={agent} entry={row.turn} editable />} />
      );
    case "lick":
      return (
        <div className="group/turn">
          <LickCard lick={row.lick} decided={row.decided} agentName={agent.name} {...disclosure} />
          {row.turn && <TurnActions agent={agent} entry={row.turn} />}
        </div>
      );
    case "text":
      return (
        <article
          aria-label={agent.name}
          data-source={row.reply ? `message:${row.reply}` : "message"}
          className="group/reply py-1.5"
        >
          {/* A dip can start a one-shot, which has more than a zone may. */}
          <Reply value={agent.zone ? undefined : { author: agent, entry: row.reply }}>
            <Markdown blocks={row.blocks} streaming={row.streaming} />
          </Reply>
          {row.answer && (
            <div className="-mb-2 -ml-1 flex pt-1 opacity-0 pointer-coarse:opacity-100 transition-opacity focus-within:opacity-100 group-hover/reply:opacity-100">
              <CopyButton label="Copy answer" text={row.answer} />
              {row.cost && <TurnCost cost={row.cost} />}
            </div>
          )}
        </article>
      );
    case "thinking":
      return <ThinkingStep text={row.text} streaming={row.streaming} {...disclosure} />;
    case "call":
      return (
        <CallStep
          id={row.id}
          call={row.call}
          result={row.result}
          denied={row.denied}
          unstarted={row.unstarted}
          folder={agent.folder}
          {...disclosure}
        />
      );
    case "fold":
      return (
        <div className="mb-1.5 border-b pb-1.5">
          <StepLine {...disclosure}>{summaryOf(row.end)}</StepLine>
        </div>
      );
    case "incomplete":
      return <Aside icon={Scissors}>{INCOMPLETE[row.why]}</Aside>;
    case "notice":
      return <Aside icon={Info}>{row.text}</Aside>;
    case "divider":
      return (
        <p className="flex items-center gap-3 pt-6 text-center text-faint text-xs before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
          {row.text}
        </p>
      );
    case "rewind":
      return <RewindNotice agent={agent} id={row.id} text={row.text} undoable={row.undoable} />;
    case "files":
      return <FilesChanged agent={agent} end={row.end} />;
    case "summary":
      return <SummaryMarker summary={row.summary} {...disclosure} />;
    case "stopped":
      return (
        <Aside icon={CircleStop}>
          <span>Stopped</span>
          {row.newest && (
            <LinkButton className="ml-2.5" onClick={() => retry(agent)}>
              Continue
            </LinkButton>
          )}
        </Aside>
      );
    case "failure":
      return row.newest && agent.status === "failed" ? (
        <FailureCard agent={agent} failure={row.failure} />
      ) : (
        <Aside icon={CircleAlert}>{row.failure.message}</Aside>
      );
    case "question":
      return row.passedOver ? (
        <PassedOver pending={row.pending} {...disclosure} />
      ) : (
        <QuestionCard pending={row.pending} />
      );
    case "settled":
      return <SettledLine settled={row.settled} {...disclosure} />;
    case "status":
      return <Status agent={agent} />;
  }
}

function summaryOf({ workedMs, steps, filesChanged, cost }: EndBody): string {
  const files = filesChanged > 0 ? [counted(filesChanged, "file")] : [];
  return [`Worked ${duration(workedMs)}`, counted(steps, "step"), ...files, ...costParts(cost)].join(" · ");
}

/** Something said about the conversation, rather than in it. */
function Aside({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div className="flex gap-2 py-0.5 text-faint text-sm">
      <Icon className="mt-0.75 size-3.5" />
      <p className="wrap-anywhere">{children}</p>
    </div>
  );
}
