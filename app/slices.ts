import { setImmediate as nextTick } from "node:timers/promises";

/** Thousands of small steps, such as disk calls, are quickest taken synchronously. The host gets a turn this often meanwhile. */
const SLICE_MS = 8;

/** Returns a function to await inside a long loop. It throws once `signal` has aborted. */
export function slices(signal?: AbortSignal): () => Promise<void> | undefined {
  let startedAt = performance.now();
  async function pause() {
    // Twice, because work that began in an I/O callback reaches the first before any socket is looked at.
    await nextTick();
    await nextTick();
    signal?.throwIfAborted();
    startedAt = performance.now();
  }
  return () => (performance.now() - startedAt < SLICE_MS ? undefined : pause());
}
