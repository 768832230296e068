import { setTimeout as pause } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import type { HostConnection } from "../app/cli/connect.ts";
import { medianMs } from "./benchmark.ts";

const PING_MS = 2;

interface TraceEvent {
  pid: number;
  tid: number;
  /** The thread's own time, in microseconds. */
  tdur?: number;
  args: { name?: string };
}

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

/** The CPU time of the longest task on a page's main thread while `work` runs, from Chromium's trace. */
export async function longestTaskMs(browser: Browser, work: () => Promise<unknown>): Promise<number> {
  await browser.startTracing(undefined, { categories: ["toplevel"] });
  await work();
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const threadOf = ({ pid, tid }: TraceEvent) => `${pid} ${tid}`;
  const pages = new Set(events.filter(({ args }) => args.name === "CrRendererMain").map(threadOf));
  if (pages.size === 0) throw new Error("The trace holds no page.");
  const tasks = events.filter((event) => pages.has(threadOf(event)));
  return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur / 1000), 0);
}
