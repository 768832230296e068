import type { Clock } from "../clock.ts";

/** A signal that aborts with `signal`, or with `late` once the time is up. */
export function deadline(clock: Clock, withinMs: number, signal: AbortSignal, late: Error) {
  const timeUp = new AbortController();
  const cancel = clock.after(withinMs, () => timeUp.abort(late));
  return { signal: AbortSignal.any([signal, timeUp.signal]), [Symbol.dispose]: cancel };
}

/** Rejects with the signal's reason as soon as it aborts, whether or not the work can be cut short. */
export function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
