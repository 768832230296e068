import type { Feature } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import { traceCommands } from "./self-feeding.ts";
import { writeOf } from "./suspects.ts";
import { openTreeEvents } from "./tree-events.ts";
import type { Trigger } from "./trigger.ts";
import { startWatch, type Watch, type WatchParts } from "./watch.ts";

/** Keeps one watch running for each trigger that is in force. */
export function openWatches(home: Home, given: Omit<WatchParts, "ignored" | "listen" | "isRestoring" | "turnOf">) {
  const ignored = [home.private, home.outputs].map(realOrSame);
  const commands = traceCommands();
  const restores = new Set<Set<string>>();
  const isRestoring = (path: string) => restores.values().some((paths) => paths.has(path));
  const parts = { ...given, ignored, isRestoring, listen: openTreeEvents(ignored), turnOf: commands.turnOf };
  const running = new Map<number, Watch>();
  let stopping: Promise<unknown> = Promise.resolve();

  function apply(triggers: Trigger<"fswatch">[]): void {
    const wanted = triggers.filter(({ paused }) => !paused);
    for (const [id, watch] of running) {
      if (wanted.some((trigger) => trigger.id === id && watch.fits(trigger))) continue;
      running.delete(id);
      stopping = Promise.all([stopping, watch.close()]).then(() => {});
    }
    for (const trigger of wanted) {
      const watch = running.get(trigger.id) ?? startWatch(parts, trigger);
      running.set(trigger.id, watch);
      watch.update(trigger);
    }
  }

  const ownWrites: Feature = {
    async beforeEffect({ run }, intent) {
      const write = writeOf(intent);
      if (write) for (const watch of running.values()) await watch.beforeWrite(run.agent, write.path, write.hash);
    },
  };

  return {
    features: [ownWrites, commands.feature],
    apply,

    /** Until disposed of, changes to these paths are no news. What was done to them before is, unless `begun`. */
    async overlook(paths: string[], begun: boolean): Promise<AsyncDisposable> {
      const look = () => Promise.all([...running.values()].map((watch) => watch.lookAt(paths)));
      const restore = new Set(paths);
      if (!begun) await look();
      restores.add(restore);
      return { [Symbol.asyncDispose]: () => look().then(() => void restores.delete(restore)) };
    },

    ready: () => Promise.all([...running.values()].map(({ ready }) => ready)),
    async close() {
      apply([]);
      await stopping;
    },
  };
}
