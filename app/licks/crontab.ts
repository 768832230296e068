import { messageOf, ParlorError } from "../contract/errors.ts";
import { checkName, type Definition, message as messageSchema, type Problem } from "./definitions.ts";
import { oneLine } from "./form.ts";
import { spellOut } from "./schedule.ts";

type Job = Omit<Extract<Definition, { kind: "cron" }>, "place">;

const JOB = /^(@\S*|(?:\S+\s+){0,4}\S+)\s*(\S*)\s*(.*)$/s;
/** Any `word:word` counts, so that a mistyped target is an error and not the start of a message for another cone. */
const TARGET = /^(?:cone|(?:cone|scoop):(?:"(?:[^"\\]|\\.)*"|\S*)|[a-z]+:(?![\\/])\S+)(?=\s|$)/i;
/** Splits after each line break, so that joining the pieces gives the same bytes. */
const AFTER_BREAKS = /(?<=\n|\r(?!\n))/;

const invalid = (cause: string) => new ParlorError("invalid", cause);
const isBlank = (line: string) => /^\s*(#|$)/.test(line);

/** A `#` inside a message is part of it: cutting a task short would be worse than keeping a remark. */
function split(line: string) {
  const [, schedule = "", name = "", rest = ""] = JOB.exec(line.trim()) ?? [];
  const target = TARGET.exec(rest)?.[0] ?? "";
  const tail = rest.slice(target.length).trim();
  const [message, comment] = tail.startsWith("#") ? ["", tail] : [tail, ""];
  return { schedule: schedule.replace(/\s+/g, " "), name, target: target || "cone", message, comment };
}

function readJob(line: string): Job {
  const { comment, ...job } = split(line);
  if (/^\s*\w+\s*=/.test(line)) throw invalid("Variables cannot be set here.");
  if (line.includes("\uFFFD")) throw invalid("It is not UTF-8 text. Save the file as UTF-8.");
  spellOut(job.schedule);
  if (/^(#|$)/.test(job.name)) throw invalid("A name must follow the schedule.");
  if (/^[*?]/.test(job.name)) throw invalid("A schedule has five fields, with none for seconds or the year.");
  const tooLong = messageSchema.safeParse(job.message).error?.issues[0];
  if (tooLong) throw invalid(`${tooLong.message}.`);
  return { kind: "cron", ...job, name: checkName(job.name) };
}

export function readCrontab(text: string): { definitions: Definition[]; problems: Problem[] } {
  const jobs = new Map<string, Definition>();
  const problems: Problem[] = [];
  for (const [index, line] of text.split(AFTER_BREAKS).entries()) {
    if (isBlank(line)) continue;
    const place = `crontab, line ${index + 1}`;
    try {
      const job = readJob(line);
      if (jobs.has(job.name)) throw invalid(`An earlier line is already named ${job.name}.`);
      jobs.set(job.name, { ...job, place });
    } catch (error) {
      problems.push({ kind: "cron", file: "crontab", text: `${place}: ${messageOf(error)}`, about: line.trim() });
    }
  }
  return { definitions: [...jobs.values()], problems };
}

/** Changes, adds or (without `change`) removes one job's line. Every other line stays as it is. */
export function editCrontab(text: string, name: string, change?: Partial<Job>): string {
  const lines = text.split(AFTER_BREAKS);
  const lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const index = lines.findIndex((line) => !isBlank(line) && split(line).name === name);
  const [old = ""] = index < 0 ? [] : lines.slice(index);
  const { comment, ...job } = { ...split(old), ...change };
  const message = oneLine(job.message);
  const written: string[] = comment ? [comment] : [];
  if (change) {
    // Checked alone first: a sixth field would be read back as the name.
    spellOut(job.schedule);
    if (message.startsWith("#")) throw invalid("A schedule's message cannot begin with #.");
    written.push([job.schedule.trim().replace(/\s+/g, " "), name, job.target, message].join(" ").trim());
    readJob(written.at(-1) ?? "");
  }
  const added = written.map((line) => line + lineBreak).join("");
  if (index >= 0) return lines.with(index, added).join("");
  return /[^\r\n]$/.test(text) && added ? text + lineBreak + added : text + added;
}
