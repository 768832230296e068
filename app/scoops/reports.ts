import { replyOf } from "../contract/entries.ts";
import type { ReportStatus } from "../contract/scoops.ts";
import { getAgent } from "../engine/agents.ts";
import { hasBackground } from "../engine/handles.ts";
import { outcomeOf } from "../engine/outcomes.ts";
import { markWithdrawn } from "../engine/queue.ts";
import type { InputRow } from "../store/inputs.ts";
import type { RunRow } from "../store/runs.ts";
import type { ScoopContext } from "./context.ts";
import { fileReport } from "./folder.ts";
import { distinct, EXCERPT_CHARS, excerpt, headline } from "./report-text.ts";
import type { Report, RequestRow } from "./request-rows.ts";
import type { ScoopRow } from "./scoop-rows.ts";

// A report is made in the transaction that ends its request, so it can be neither lost nor doubled.

type Answer = Pick<Report, "status" | "report" | "answeredIn">;

const STATUSES: Partial<Record<RunRow["state"], ReportStatus>> = { done: "completed", failed: "failed" };

const STILL_RUNNING = "[Not final: it has work running in the background, and reports again when that ends.]";

/** The end of background work that a request set going continues that request, so its asker hears what comes of it. */
export function continueRequest({ core, requests }: ScoopContext, { id, agent, body, cause, wakes }: InputRow): void {
  if (body.kind !== "lick" || body.lick.channel !== "bash" || cause === null || !wakes) return;
  const { run } = core.entries.get(replyOf(cause));
  const served = run === null ? [] : core.inputs.placedIn(run).flatMap((input) => requests.get(input.id) ?? []);
  const first = served.find(({ asker }) => asker !== null) ?? served[0];
  if (first) requests.insert({ id, scoop: agent, asker: first.asker });
}

export function reportRun(context: ScoopContext, scoop: ScoopRow, run: RunRow): void {
  const { core, requests } = context;
  const answered = core.inputs.placedIn(run.id).flatMap(({ id }) => requests.get(id) ?? []);
  if (answered[0]) record(context, scoop, answered, answerOf(context, scoop, run, answered[0].id));

  // Only the user can release a held scoop, and whoever asked would wait for that unknowing.
  if (!getAgent(core, scoop.id).held) return;
  const report = `Not started, because the scoop's work before it failed. ${outcomeText(run.failure)}`.trim();
  for (const request of requests.open(scoop.id)) {
    record(context, scoop, [request], { status: "failed", report, answeredIn: null });
    markWithdrawn(core, core.inputs.get(request.id) as InputRow);
  }
}

export function reportWithdrawn(context: ScoopContext, scoop: ScoopRow, input: number): void {
  const request = context.requests.get(input);
  if (request?.status !== null) return;
  record(context, scoop, [request], { status: "stopped", report: "Stopped before it began.", answeredIn: null });
}

function outcomeText(failureJson: string | null): string {
  const { message = "", detail = "" } = JSON.parse(failureJson ?? "{}");
  return `${message} ${detail}`.trim();
}

function answerOf({ core }: ScoopContext, scoop: ScoopRow, run: RunRow, input: number): Answer {
  const status = STATUSES[run.state] ?? "stopped";
  const said = outcomeOf(core, input)?.answer ?? "";
  const lead = { completed: "", failed: outcomeText(run.failure), stopped: "Stopped before it finished." }[status];
  const report = lead && said ? `${lead}\n\nIts last words, which are not an answer:\n${said}` : lead || said;
  // Holding the report back instead would leave whoever asked for a server waiting for ever.
  const goesOn = status === "completed" && scoop.depth === 0 && hasBackground(core, scoop.id);
  const text = report || "It finished without saying anything.";
  return { status, report: goesOn ? `${STILL_RUNNING}\n${text}` : text, answeredIn: run.id };
}

function record(context: ScoopContext, scoop: ScoopRow, requests: RequestRow[], answer: Answer): void {
  const reports = requests.map((request): Report => ({ ...request, ...answer }));
  for (const report of reports) {
    context.requests.update(report.id, { ...answer, filed: 0, lick: null, kept: report.asker === null ? 0 : 1 });
    fileReport(context, report);
  }
  for (const asker of new Set(reports.map(({ asker }) => asker))) if (asker) passOn(context, scoop, asker);
}

/** Tells an agent of its reports from one scoop, except those that a mute or a wait holds back. */
export function passOn(context: ScoopContext, scoop: ScoopRow, asker: string): void {
  const awaited = context.waits.on(scoop.id).some(({ agent }) => agent === asker);
  const muted = scoop.muted === 1 && asker === scoop.cone;
  const isHeldBack = ({ status }: Report) => status !== "failed" && (awaited || (muted && status === "completed"));
  const due = context.requests.kept(scoop.id, asker).filter((report) => !isHeldBack(report));

  for (const report of distinct(due)) {
    const { root, origin, cause } = context.core.inputs.get(report.id) as InputRow;
    const { id: lick } = context.channels.notify.raise({
      agent: asker,
      source: scoop.id,
      chain: { root, origin },
      cause: cause ?? undefined,
      quiet: report.quiet === 1,
      title: `${scoop.name} ${report.status}`,
      line: headline(scoop, report.status),
      body: excerpt(context, report, EXCERPT_CHARS.notify),
      severity: report.status === "failed" ? "error" : undefined,
    });
    const sharing = due.filter(
      (other) => other === report || (other.answeredIn && other.answeredIn === report.answeredIn),
    );
    for (const { id } of sharing) context.requests.update(id, { kept: 0, lick });
  }
}

/** Takes the reports that were held back for an agent, which must now be given them. */
export function takeKept({ requests }: ScoopContext, scoop: string, asker: string, call?: string): Report[] {
  const reports = requests.kept(scoop, asker);
  for (const { id } of reports) requests.update(id, { kept: 0, lick: call ?? null });
  return reports;
}
