import { pause } from "../clock.ts";
import { HOUR_MS, MINUTE_MS } from "../contract/durations.ts";
import type { ProviderError } from "../providers/provider-error.ts";
import type { RunRow } from "../store/runs.ts";
import { dueSteers } from "./queue.ts";
import type { Step } from "./step.ts";

/** A provider that asks for longer than `maxRetryAfterMs` is treated as down, so that the user hears of it. */
const WATCHED = { delaysMs: [1_000, 4_000, 12_000], maxRetryAfterMs: 10 * MINUTE_MS };
/** Nobody may be there to press Retry, so this goes on for about six hours. */
const UNATTENDED = {
  delaysMs: [
    ...WATCHED.delaysMs,
    ...[0.5, 1, 2, 4, 8, 15, ...Array(12).fill(30)].map((minutes) => minutes * MINUTE_MS),
  ],
  maxRetryAfterMs: 6 * HOUR_MS,
};

interface Retry {
  attempt: number;
  attempts: number;
  delayMs: number;
}

/** Nothing, once a transient error has had all its attempts. */
export function nextRetry(run: RunRow, { retryAfterMs = 0 }: ProviderError, retries: number): Retry | undefined {
  const { delaysMs, maxRetryAfterMs } = run.origin === "user" ? WATCHED : UNATTENDED;
  const backoffMs = delaysMs[retries];
  if (backoffMs === undefined || retryAfterMs > maxRetryAfterMs) return undefined;
  // Jitter keeps agents that failed together from returning together.
  const jitteredMs = Math.round(backoffMs * (0.75 + Math.random() / 4));
  return { attempt: retries + 1, attempts: delaysMs.length, delayMs: Math.max(retryAfterMs, jitteredMs) };
}

/** Waits in plain sight, until the user chooses another model, or writes during an unattended run's long pause. */
export async function countDown(step: Step, model: string, { delayMs, ...retry }: Retry, reason: string) {
  const { core, run, live, signal } = step;
  const over = new AbortController();
  const cutShort = AbortSignal.any([signal, over.signal]);
  const userWrote = () => dueSteers(core, run).some(({ sender }) => sender === "user");
  const isMoot = () => core.agents.get(run.agent)?.model !== model || (run.origin !== "user" && userWrote());
  core
    .until(run.agent, () => isMoot() || undefined, cutShort)
    .then(
      () => over.abort(),
      () => {},
    );
  live.setRetry({ ...retry, at: core.clock.now() + delayMs, reason });
  await pause(core.clock, delayMs, cutShort);
  over.abort();
  live.setRetry(null);
}
