import { IceCreamBowl } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Lick } from "../../app/contract/licks.ts";
import { numberedName } from "../../app/contract/scoops.ts";
import { useHost } from "../host/host-store.ts";
import { moment } from "../licks/moment.ts";
import { finishedBlocksOf } from "../markdown/blocks.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { type Disclosure, StepLine } from "../steps/step-line.tsx";
import { Tag } from "../ui/tag.tsx";
import { NumberedName } from "./numbered-name.tsx";
import type { ShownReport } from "./read-reports.ts";
import { openAgent } from "./scoop-actions.ts";
import { ScoopMark } from "./scoop-mark.tsx";
import { useReadWhenSeen } from "./use-read-when-seen.ts";

/** Enough of each report to know what it says, while the cone's answer to it stays on screen. */
const FOLDED = { lines: 4, chars: 280, reports: 6 };
const TONES: Record<string, "error" | "warn"> = { failed: "error", unfinished: "warn", stopped: "warn" };

const beginningOf = (text: string) => text.split("\n", FOLDED.lines).join("\n").slice(0, FOLDED.chars);

export function ReportCard({ lick, reports, ...disclosure }: Disclosure & { lick: Lick; reports: ShownReport[] }) {
  const shown = disclosure.open ? reports : reports.slice(0, FOLDED.reports);
  const folds = reports.length > FOLDED.reports || reports.some(({ text }) => beginningOf(text) !== text);
  const time = (
    <time dateTime={new Date(lick.at).toISOString()} title={lick.id} className="ml-auto shrink-0 text-faint text-xs">
      {moment(lick.at)}
    </time>
  );
  const isWait = lick.channel === "scoop-wait";
  return (
    <article aria-label={`Lick: ${lick.title}`} className="mt-4 mb-2 divide-y rounded-lg border bg-raised *:px-3.5">
      {isWait && (
        <header className="flex items-center gap-2 py-2.5">
          <IceCreamBowl className="mx-px text-accent" />
          <span className="truncate font-medium text-sm">{lick.title}</span>
          {lick.severity && <Tag tone="warn">Timed out</Tag>}
          {time}
        </header>
      )}
      {shown.map((report, index) => (
        <Report key={index} report={report} at={lick.at} whole={disclosure.open}>
          {!isWait && time}
        </Report>
      ))}
      {folds && (
        <div className="py-1">
          <StepLine {...disclosure}>{disclosure.open ? "Show less" : "Show all"}</StepLine>
        </div>
      )}
    </article>
  );
}

interface ReportProps {
  report: ShownReport;
  at: number;
  whole: boolean;
  /** At the end of its heading. */
  children: ReactNode;
}

function Report({ report, at, whole, children }: ReportProps) {
  return (
    <div ref={useReadWhenSeen(report.id, at)} className="flex flex-col gap-1 py-2.5">
      <div className="flex items-center gap-2">
        <ScoopLink id={report.id} name={report.name} />
        {report.role && <Tag>{report.role}</Tag>}
        <Tag tone={TONES[report.status]}>{report.status}</Tag>
        {children}
      </div>
      <ReportText report={report} whole={whole} />
    </div>
  );
}

function ReportText({ report: { text, isCut, where }, whole }: { report: ShownReport; whole: boolean }) {
  const part = whole ? text : beginningOf(text);
  const isPart = part !== text || isCut;
  const blocks = useMemo(
    () => finishedBlocksOf(isPart ? `${part.trimEnd().replace(/\.$/, "")}…` : part),
    [part, isPart],
  );
  return (
    <div className="pl-6.5 empty:hidden [&_.prose]:text-sm [&_:is(h1,h2,h3)]:text-sm!">
      {text && <Markdown blocks={blocks} streaming={false} />}
      {whole && isCut && <p className="wrap-anywhere mt-1.5 text-faint text-xs">The whole report is in {where}.</p>}
    </div>
  );
}

function ScoopLink({ id, name }: { id?: string; name: string }) {
  // Of several with that name, nothing says which one has yet to report.
  const target = useHost(({ agents, activeCone }) => {
    if (id) return id;
    const named = agents.filter((agent) => agent.scoop?.cone === activeCone && agent.name === name);
    return named.length === 1 ? named[0]?.id : undefined;
  });
  const agent = { id: target ?? name, name };
  return (
    <button
      type="button"
      disabled={!target}
      aria-label={`Open ${numberedName(agent)}`}
      onClick={() => target && openAgent(target)}
      className="flex min-w-0 items-center gap-2 rounded-sm font-medium text-sm enabled:hover:underline"
    >
      <ScoopMark agent={agent} />
      <NumberedName agent={agent} />
    </button>
  );
}
