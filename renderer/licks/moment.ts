import { DAY_MS } from "../../app/contract/durations.ts";

/** The time alone today, with the weekday within a week, and with the date otherwise. */
export function moment(at: number): string {
  const date = new Date(at);
  const now = new Date();
  const time = { hour: "numeric", minute: "2-digit" } as const;
  if (date.toDateString() === now.toDateString()) return date.toLocaleString([], time);
  if (Math.abs(at - now.getTime()) < 6 * DAY_MS) return date.toLocaleString([], { weekday: "short", ...time });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleString([], { year, month: "short", day: "numeric", ...time });
}
