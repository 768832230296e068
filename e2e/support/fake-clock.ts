import type { Clock } from "../../app/clock.ts";

/** Time that moves only when a test moves it. */
export function createFakeClock(startAt = Date.UTC(2027, 0, 4, 9)) {
  const timers = new Set<{ at: number; due(): void }>();
  let now = startAt;

  const clock: Clock = {
    now: () => now,
    after(delayMs, due) {
      const timer = { at: now + delayMs, due };
      timers.add(timer);
      return () => timers.delete(timer);
    },
  };

  return {
    ...clock,
    /** Fires each timer on the way, at its own time. */
    advance(byMs: number) {
      const end = now + byMs;
      for (;;) {
        const [next] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
        if (!next) break;
        timers.delete(next);
        now = Math.max(now, next.at);
        next.due();
      }
      now = end;
    },
    /** Moves the time without firing anything, as sleep or a corrected clock does. Timers keep their delays. */
    jump(byMs: number) {
      now += byMs;
      for (const timer of timers) timer.at += byMs;
    },
  };
}
