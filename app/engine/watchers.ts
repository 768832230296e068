/** Lets callers wait for an agent's rows to reach some state, without polling. */
export function createWatchers() {
  const watchers = new Set<{ agent: string; look(): void }>();
  return {
    until<Found>(agent: string, find: () => Found | undefined, signal?: AbortSignal): Promise<Found> {
      const { promise, resolve, reject } = Promise.withResolvers<Found>();
      function look() {
        try {
          signal?.throwIfAborted();
          const found = find();
          if (found !== undefined) resolve(found);
        } catch (error) {
          reject(error);
        }
      }
      const watcher = { agent, look };
      watchers.add(watcher);
      signal?.addEventListener("abort", look);
      look();
      return promise.finally(() => {
        watchers.delete(watcher);
        signal?.removeEventListener("abort", look);
      });
    },

    notify(agent: string) {
      for (const watcher of watchers) if (watcher.agent === agent) watcher.look();
    },
  };
}
