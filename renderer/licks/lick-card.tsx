import { Check, X } from "lucide-react";
import { useMemo } from "react";
import type { Lick, LickDecision } from "../../app/contract/licks.ts";
import type { Answer, Pending } from "../../app/contract/pending.ts";
import { revealed, revealedLine } from "../../app/contract/visible.ts";
import { ScrollBox } from "../code/scroll-box.tsx";
import { useHost } from "../host/host-store.ts";
import { settle } from "../questions/pending.ts";
import { useArmed } from "../questions/use-armed.ts";
import { readReports } from "../scoops/read-reports.ts";
import { ReportCard } from "../scoops/report-card.tsx";
import { type Disclosure, StepLine } from "../steps/step-line.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { LongText } from "../ui/long-text.tsx";
import { Tag } from "../ui/tag.tsx";
import { counted } from "../ui/wording.ts";
import { iconOf } from "./channels.ts";
import type { Decided } from "./decisions.ts";
import { moment } from "./moment.ts";

/** A long brief should not push the answer off the screen. */
const LINE_FIRST_CHARS = 600;
/** A body no longer than this takes no more room than its fold would. */
const UNFOLDED = { lines: 3, chars: 300 };

const SEVERITIES = {
  warn: { word: "Warning", colour: "text-warning" },
  error: { word: "Error", colour: "text-danger" },
};

interface LickCardProps extends Disclosure {
  lick: Lick;
  decided: Decided | undefined;
  agentName: string;
}

export function LickCard({ lick, decided, agentName, ...disclosure }: LickCardProps) {
  const { id, channel, title, count, severity, at, line, body } = lick;
  const pending = useHost((host) =>
    host.pending.find(({ question }) => question.kind === "lick" && question.lick === id),
  );
  const reports = useMemo(() => readReports(lick), [lick]);
  if (reports.length > 0) return <ReportCard lick={lick} reports={reports} {...disclosure} />;
  const Icon = iconOf(channel);
  // The approval behind a request has the card, and what a restart tells the model is not addressed to the user.
  if (channel === "sudo-request" || channel === "session-reload")
    return (
      <div className="flex flex-col gap-1 pt-4 pb-1">
        <p className="wrap-anywhere flex gap-1.5 text-faint text-sm">
          <Icon className="mt-0.75 size-3.5" />
          {body ? `${title}: ${revealedLine(body.split("\n", 1).join(""))}` : title}
        </p>
        {decided?.answer?.by === "agent" && <Outcome answer={decided.answer} agentName={agentName} />}
      </div>
    );
  const lines = body.split("\n").length;
  // Nobody should be asked to decide on what is folded away.
  const folds = !pending && (lines > UNFOLDED.lines || body.length > UNFOLDED.chars);

  return (
    <article
      aria-label={`Lick: ${title}`}
      className={`mt-4 mb-2 flex flex-col gap-1.5 rounded-lg border bg-raised px-3.5 py-2.5 ${pending ? "shadow-lift" : ""}`}
    >
      <header className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Icon className={severity ? SEVERITIES[severity].colour : "text-accent"} />
        <span className="min-w-0 max-w-full truncate font-medium text-sm">{title}</span>
        <Tag>{channel}</Tag>
        {count > 1 && <Tag>{counted(count, channel === "fswatch" ? "change" : "event")}</Tag>}
        {severity && <Tag tone={severity}>{SEVERITIES[severity].word}</Tag>}
        <time dateTime={new Date(at).toISOString()} title={id} className="ml-auto text-faint text-xs max-wide:hidden">
          {moment(at)}
        </time>
      </header>
      <div hidden={!line} className="text-sm">
        <LongText text={lick.actions ? revealedLine(line) : line} firstChars={LINE_FIRST_CHARS} />
      </div>
      {body && folds && <StepLine {...disclosure}>{counted(lines, "line")}</StepLine>}
      {body && (!folds || disclosure.open) && <Body text={lick.actions ? revealed(body) : body} />}
      {[...new Set(decided?.refusals)].map((refusal) => (
        <p key={refusal} className="wrap-anywhere text-faint text-xs">
          {refusal}
        </p>
      ))}
      {pending?.question.kind === "lick" ? (
        <Actions pending={pending} decision={pending.question} />
      ) : (
        decided?.answer && <Outcome answer={decided.answer} agentName={agentName} />
      )}
    </article>
  );
}

/** For a pending lick whose own card is not near: it has not reached the conversation yet, or is far above. */
export function LickQuestion({ pending, decision }: { pending: Pending; decision: LickDecision }) {
  return (
    <div className="animate-appear pt-2.5 pb-2">
      <Card
        tone="question"
        icon={iconOf("config")}
        title={revealedLine(decision.summary)}
        actions={<Actions pending={pending} decision={decision} />}
      >
        {decision.body && <Body text={revealed(decision.body)} />}
      </Card>
    </div>
  );
}

function Body({ text }: { text: string }) {
  return (
    <ScrollBox
      label="The lick's body"
      className="max-h-72 rounded-md bg-hover px-2.5 py-1.5 font-mono text-muted text-xs"
    >
      <LongText text={text} />
    </ScrollBox>
  );
}

function Actions({ pending, decision: { actions } }: { pending: Pending; decision: LickDecision }) {
  return (
    <fieldset disabled={!useArmed()} className="flex gap-2 py-1">
      {actions.includes("confirm") && (
        <Button look="primary" onClick={() => settle(pending, { allowed: true })}>
          Confirm
        </Button>
      )}
      {actions.includes("dismiss") && <Button onClick={() => settle(pending, { allowed: false })}>Dismiss</Button>}
    </fieldset>
  );
}

function Outcome({ answer: { allowed, by, text }, agentName }: { answer: Answer; agentName: string }) {
  const Icon = allowed ? Check : X;
  const verdict = `${by === "agent" ? agentName : "You"} ${allowed ? "confirmed" : "dismissed"} it`;
  return (
    <p className="wrap-anywhere flex gap-1.5 text-muted text-sm">
      <Icon className={`mt-0.75 size-3.5 ${allowed ? "text-success" : "text-faint"}`} />
      {by === "expiry" ? "No longer in question" : text ? `${verdict}: ${text}` : verdict}
    </p>
  );
}
