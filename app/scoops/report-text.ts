import type { ReportStatus } from "../contract/scoops.ts";
import { counted } from "../tools/text-size.ts";
import type { ScoopContext } from "./context.ts";
import { reportPath } from "./folder.ts";
import type { Report } from "./request-rows.ts";
import { handleOf, type ScoopRow } from "./scoop-rows.ts";

/** A notification says that the work is done; a wait or an unmute asks for the answers themselves. */
export const EXCERPT_CHARS = { notify: 1_000, asked: 20_000 };

export function headline(
  { name, brief }: ScoopRow,
  status: ReportStatus | "unfinished" | "idle" | "progress" | "continued",
): string {
  return `[scoop ${name}${brief.role ? ` (${brief.role.name})` : ""} ${status}]`;
}

export function excerpt({ home }: ScoopContext, report: Report, maxChars: number): string {
  const text = report.report;
  const lines = text.split("\n").length;
  const shown =
    text.length > maxChars
      ? `${text.slice(0, maxChars).toWellFormed()}\n[Cut here: read the report for the rest.]`
      : text;
  const where = `${reportPath(home, report)} (${counted(lines, "line")})`;
  return `${shown}\n\nReport from ${handleOf(report.scoop)}: ${where}`;
}

/** Requests that one run answered share their report, which is told once. */
export function distinct(reports: Report[]): Report[] {
  return reports.filter(
    (report, index) => reports[index + 1]?.answeredIn !== report.answeredIn || report.answeredIn === null,
  );
}

export function describeReports(context: ScoopContext, scoop: ScoopRow, reports: Report[]): string[] {
  return distinct(reports).map(
    (report) => `${headline(scoop, report.status)}\n${excerpt(context, report, EXCERPT_CHARS.asked)}`,
  );
}
