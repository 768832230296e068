/** `YYYY-MM-DD` in the host's time zone. Counted by the calendar, since a day is not always 24 hours. */
export function localDay(at: number, daysBack = 0): string {
  const date = new Date(at);
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate() - daysBack)).toISOString().slice(0, 10);
}

export function nextMidnight(at: number): number {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + 1).getTime();
}
