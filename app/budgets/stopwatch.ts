import type { Clock } from "../clock.ts";
import type { Ledger } from "./ledger.ts";

/**
 * Counts the time for which anyone is working in each scope. Agents that work side by side count once,
 * and one that is parked on a person does not count.
 */
export function createStopwatch(clock: Clock, ledger: Ledger) {
  const workers = new Map<string, { scopes: string[]; parked: boolean }>();
  const unsaved = new Map<string, number>();
  let readAt = clock.now();

  function advance() {
    const now = clock.now();
    const elapsedMs = now - readAt;
    readAt = now;
    if (elapsedMs <= 0) return;
    const running = new Set([...workers.values()].flatMap(({ scopes, parked }) => (parked ? [] : scopes)));
    for (const scope of running) unsaved.set(scope, (unsaved.get(scope) ?? 0) + elapsedMs);
  }

  return {
    start(agent: string, scopes: string[]) {
      advance();
      workers.set(agent, { scopes, parked: false });
    },

    setParked(agent: string, parked: boolean) {
      advance();
      const worker = workers.get(agent);
      if (worker) worker.parked = parked;
    },

    stop(agent: string) {
      advance();
      workers.delete(agent);
    },

    /** What the ledger does not have yet. */
    unsavedMs(scope: string): number {
      advance();
      return unsaved.get(scope) ?? 0;
    },

    /** Hands over a scope's time, for a transaction that writes its row anyway. */
    take(scope: string): number {
      const ms = this.unsavedMs(scope);
      unsaved.delete(scope);
      return ms;
    },

    /** Within a transaction. */
    save() {
      advance();
      for (const [scope, ms] of unsaved) ledger.add(scope, { ms });
      unsaved.clear();
    },
  };
}
