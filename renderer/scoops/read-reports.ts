import type { Lick } from "../../app/contract/licks.ts";

export interface ShownReport {
  /** Unknown for a scoop that has not reported. */
  id?: string;
  name: string;
  role?: string;
  status: string;
  text: string;
  /** The file that holds all of it, and how long that is. */
  where?: string;
  isCut: boolean;
}

const HEADLINE =
  /^\[scoop (.+?)(?: \(([^()]+)\))? (completed|failed|stopped|unfinished|idle|continued)\](?: \(already reported\))?$/;
const FOOTER = /\n\nReport from ([\w-]+): (.+)$/;
const CUT = /\n\[Cut here: [^\n]*\]$/;
/** Between two reports. A headline that a report merely quotes follows neither of these lines. */
const JOINT =
  /(?<=^(?:Report from [\w-]+: .+|\[scoop .+ unfinished\]|It has been given no request\.))\n\n(?=\[scoop )/m;

/** The reports in a `scoop-notify` or `scoop-wait` lick. None if it is another lick, or a note of progress. */
export function readReports({ channel, line, body }: Pick<Lick, "channel" | "line" | "body">): ShownReport[] {
  const parts = channel === "scoop-wait" ? body.split(JOINT) : channel === "scoop-notify" ? [`${line}\n${body}`] : [];
  return parts.flatMap((part) => {
    const [headline = "", ...lines] = part.split("\n");
    const [, name, role, status] = HEADLINE.exec(headline) ?? [];
    if (!name || !status) return [];
    const rest = lines.join("\n");
    const [, handle, where] = FOOTER.exec(rest) ?? [];
    const text = rest.replace(FOOTER, "");
    return {
      id: handle && `scoop:${handle}`,
      name,
      role,
      status,
      where,
      text: text.replace(CUT, ""),
      isCut: CUT.test(text),
    };
  });
}
