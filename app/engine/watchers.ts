import { ParlorError } from "../contract/errors.ts";

/** Lets callers wait for an agent's rows to reach some state, without polling. */
export function createWatchers() {
  const watchers = new Set<{ agent: string; look(): void; fail(error: unknown): void }>();
  return {
    /** Resolves with the first thing that `find` returns, looking now and whenever the agent is woken. */
    until<Found>(agent: string, find: () => Found | undefined, signal?: AbortSignal): Promise<Found> {
      const { promise, resolve, reject } = Promise.withResolvers<Found>();
      const leave = () => reject(new ParlorError("disconnected", "The caller went away."));
      const watcher = {
        agent,
        fail: reject,
        look() {
          try {
            const found = find();
            if (found !== undefined) resolve(found);
          } catch (error) {
            reject(error);
          }
        },
      };
      watchers.add(watcher);
      signal?.addEventListener("abort", leave);
      watcher.look();
      return promise.finally(() => {
        watchers.delete(watcher);
        signal?.removeEventListener("abort", leave);
      });
    },

    notify(agent: string) {
      for (const watcher of watchers) if (watcher.agent === agent) watcher.look();
    },

    failAll(error: unknown) {
      for (const watcher of watchers) watcher.fail(error);
    },
  };
}
