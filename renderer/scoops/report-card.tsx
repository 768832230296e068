import { IceCreamBowl } from "lucide-react";
import { useMemo } from "react";
import type { Lick } from "../../app/contract/licks.ts";
import { useHost } from "../host/host-store.ts";
import { moment } from "../licks/moment.ts";
import { finishedBlocksOf } from "../markdown/blocks.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { type Disclosure, StepLine } from "../steps/step-line.tsx";
import { Tag } from "../ui/tag.tsx";
import type { ShownReport } from "./read-reports.ts";
import { openAgent } from "./scoop-actions.ts";
import { ScoopMark } from "./scoop-mark.tsx";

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
      {shown.map((report) => (
        <div key={`${report.name} ${report.where}`} className="flex flex-col gap-1 py-2.5">
          <div className="flex items-center gap-2">
            <ScoopLink id={report.id} name={report.name} />
            {report.role && <Tag>{report.role}</Tag>}
            <Tag tone={TONES[report.status]}>{report.status}</Tag>
            {!isWait && time}
          </div>
          <ReportText report={report} whole={disclosure.open} />
        </div>
      ))}
      {folds && (
        <div className="py-1">
          <StepLine {...disclosure}>{disclosure.open ? "Show less" : "Show all"}</StepLine>
        </div>
      )}
    </article>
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
  const live = useHost(({ agents, activeCone }) =>
    agents.find((agent) => (id ? agent.id === id : agent.scoop?.cone === activeCone && agent.name === name)),
  );
  const target = id ?? live?.id;
  return (
    <button
      type="button"
      disabled={!target}
      aria-label={`Open ${name}`}
      onClick={() => target && openAgent(target)}
      className="flex min-w-0 items-center gap-2 rounded-sm font-medium text-sm enabled:hover:underline"
    >
      <ScoopMark agent={{ id: target ?? name }} />
      <span className="truncate">{name}</span>
    </button>
  );
}
