import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "./clock.ts";

test("a delay of months is waited out, and can be cancelled on the way", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const days = (count) => count * 24 * 3_600_000;
  const [kept, cancelled] = [vi.fn(), vi.fn()];
  systemClock.after(days(60), kept);
  const cancel = systemClock.after(days(60), cancelled);
  vi.advanceTimersByTime(days(60) - 1);
  cancel();
  expect(kept).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect([kept.mock.calls.length, cancelled.mock.calls.length]).toEqual([1, 0]);
});
