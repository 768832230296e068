import type { Cron } from "croner";
import { ParlorError } from "../contract/errors.ts";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const DAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
/** Room to list every value of every field. */
const MAX_SCHEDULE_CHARS = 512;
const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

interface Field {
  label: string;
  first: number;
  last: number;
  names?: string[];
}

const WEEKDAY: Field = { label: "day of the week", first: 0, last: 6, names: DAYS };
const FIELDS: Field[] = [
  { label: "minute", first: 0, last: 59 },
  { label: "hour", first: 0, last: 23 },
  { label: "day of the month", first: 1, last: 31 },
  { label: "month", first: 1, last: 12, names: MONTHS },
  WEEKDAY,
];

const NICKNAMES = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);

const invalid = (cause: string) => new ParlorError("invalid", cause);

/** Checks a schedule and spells each field out as a list of numbers, which leaves croner nothing to interpret. */
export function spellOut(schedule: string): string {
  const typed = schedule.trim().toLowerCase();
  if (typed.length > MAX_SCHEDULE_CHARS) throw invalid(`A schedule holds at most ${MAX_SCHEDULE_CHARS} characters.`);
  if (typed.startsWith("@") && !NICKNAMES.has(typed)) {
    throw invalid(`"${schedule}" is not a schedule. Use @hourly, @daily, @weekly, @monthly, @yearly or five fields.`);
  }
  const parts = (NICKNAMES.get(typed) ?? typed).split(/\s+/);
  if (parts.length !== FIELDS.length) {
    throw invalid("A schedule has five fields: minute, hour, day of the month, month and day of the week.");
  }
  const lists = FIELDS.map((field, index) => valuesOf(parts[index] ?? "", field));
  const [, , days = [], months = []] = lists;
  if (parts[4] === "*" && months.every((month) => Math.min(...days) > (LONGEST_MONTHS[month - 1] ?? 0))) {
    throw invalid(`"${schedule}" never comes: that month has no such day.`);
  }
  return lists.map((values, index) => (parts[index] === "*" ? "*" : values.join(","))).join(" ");
}

function valuesOf(text: string, field: Field): number[] {
  const { label, first, last } = field;
  const values = text.split(",").flatMap((part) => {
    const [, start, end, step] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(part) ?? [undefined, part];
    const from = start === undefined ? first : numberOf(start, field);
    let to = end === undefined ? (start === undefined || step ? Math.max(from, last) : from) : numberOf(end, field);
    if (field === WEEKDAY && to === 0 && from > 0) to = 7;
    if (to < from) throw invalid(`The ${label} range "${part}" runs backwards. Write it as two ranges.`);
    const by = Number(step ?? 1);
    if (by < 1 || by > last + 1) throw invalid(`The ${label} step in "${part}" must be from 1 to ${last + 1}.`);
    return Array.from({ length: Math.floor((to - from) / by) + 1 }, (_, index) => from + index * by);
  });
  return [...new Set(field === WEEKDAY ? values.map((day) => day % 7) : values)];
}

function numberOf(word: string, field: Field): number {
  const { label, first, names = [] } = field;
  const last = field === WEEKDAY ? 7 : field.last;
  const named = word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word));
  const number = named >= 0 ? first + named : /^\d+$/.test(word) ? Number(word) : Number.NaN;
  if (number >= first && number <= last) return number;
  throw invalid(`"${word}" is not a valid ${label}: use ${first}-${last}${names.length > 0 ? " or a name" : ""}.`);
}

const offsetMs = (instant: number) => -new Date(instant).getTimezoneOffset() * 60_000;

/**
 * Gives the first fire after an instant, in local time. A time that the clocks skip fires as much later as they
 * moved. One that they repeat fires once, unless the schedule is for every hour.
 */
export function calendarOf(schedule: string, Calendar: typeof Cron): (after: number) => number {
  const pattern = spellOut(schedule);
  const hours = pattern.split(" ")[1] ?? "";
  const everyHour = hours === "*" || hours.split(",").length === 24;
  // In UTC, croner is a plain wall calendar on which no hour is skipped or repeated.
  const wall = new Calendar(pattern, { utcOffset: 0 });
  const nextOnWall = (after: number) => wall.nextRun(new Date(after))?.getTime() ?? Number.NaN;
  const firstShowing = (onWall: number) => new Date(new Date(onWall).toISOString().slice(0, -1)).getTime();

  return (after) => {
    let onWall = nextOnWall(after + offsetMs(after));
    while (firstShowing(onWall) <= after) onWall = nextOnWall(onWall);
    const next = firstShowing(onWall);
    if (!everyHour) return next;
    const offset = offsetMs(next);
    const repeated = nextOnWall(after + offset) - offset;
    return offsetMs(repeated) === offset ? Math.min(next, repeated) : next;
  };
}
