import { setTimeout as pause } from "node:timers/promises";
import type { Page } from "@playwright/test";
import type { HostConnection } from "../app/cli/connect.ts";
import { medianMs } from "./benchmark.ts";

const PING_MS = 2;

/** The longest that a client waits for the host's simplest answer while `work` runs. */
export async function longestStallMs({ call }: Pick<HostConnection, "call">, work: Promise<unknown>): Promise<number> {
  let over = false;
  let longest = 0;
  const ended = work.finally(() => {
    over = true;
  });
  const ping = async () => {
    for (; !over; await pause(PING_MS)) longest = Math.max(longest, await medianMs(() => call("pending.list", {}), 1));
  };
  await Promise.all([ended, ping()]);
  return longest;
}

/**
 * Returns a function that gives the page's longest task since it was last called. Chromium reports only those over
 * 50 ms, so 0 means that there was none. A trace would show them all, but slows a busy page several times over.
 */
export async function watchLongTasks(page: Page): Promise<() => Promise<number>> {
  function observe() {
    new PerformanceObserver((tasks) => {
      for (const { duration } of tasks.getEntries()) performance.mark("long task", { detail: duration });
    }).observe({ type: "longtask" });
  }
  await page.addInitScript(observe);
  await page.evaluate(observe);
  return () =>
    page.evaluate(() => {
      const marks = performance.getEntriesByName("long task") as PerformanceMark[];
      performance.clearMarks("long task");
      return Math.max(0, ...marks.map(({ detail }) => detail));
    });
}
