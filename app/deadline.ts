import type { Clock } from "./clock.ts";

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

/** Resolves with undefined if `promise` takes longer. */
export function within<Value>(timeoutMs: number, promise: Promise<Value>): Promise<Value | undefined> {
  const late = Promise.withResolvers<undefined>();
  // A host that was merely busy first reads what has arrived meanwhile.
  const timer = setTimeout(() => setImmediate(late.resolve, undefined), timeoutMs);
  return Promise.race([promise, late.promise]).finally(() => clearTimeout(timer));
}
