import cronstrue from "cronstrue";

/** Nothing, while it is not yet a schedule. */
export function scheduleInWords(schedule: string): string | undefined {
  if (!/^(@\w+|(\S+\s+){4}\S+)$/.test(schedule.trim())) return undefined;
  const use24HourTimeFormat = !new Intl.DateTimeFormat([], { hour: "numeric" }).resolvedOptions().hour12;
  try {
    const words = cronstrue.toString(schedule.trim().toLowerCase(), {
      use24HourTimeFormat,
      trimHoursLeadingZero: true,
    });
    return /^At \d+:\d+( [AP]M)?$/.test(words) ? `Every day a${words.slice(1)}` : words;
  } catch {
    return undefined;
  }
}
