import type { Feature } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import { traceCommands } from "./self-feeding.ts";
import { writeOf } from "./suspects.ts";
import { openTreeEvents } from "./tree-events.ts";
import type { Trigger } from "./trigger.ts";
import { startWatch, type Watch, type WatchParts } from "./watch.ts";

/** Keeps one watch running for each trigger that is in force. */
export function openWatches(home: Home, given: Omit<WatchParts, "ignored" | "listen" | "turnOf">) {
  const ignored = [home.private, home.outputs].map(realOrSame);
  const commands = traceCommands();
  const parts = { ...given, ignored, listen: openTreeEvents(ignored), turnOf: commands.turnOf };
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
    ready: () => Promise.all([...running.values()].map(({ ready }) => ready)),
    async close() {
      apply([]);
      await stopping;
    },
  };
}
