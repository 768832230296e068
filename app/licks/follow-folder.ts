import { type FSWatcher, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FOLDERS } from "./definitions.ts";

/** Editors save in several steps; this is long enough to see them as one. */
const SETTLE_MS = 100;

/** Calls `onChange` soon after anything in licks/ changes, also when its folders are removed and made again. */
export function followLicksFolder(folder: string, onChange: () => void): () => void {
  let watchers: FSWatcher[] = [];
  let settling: NodeJS.Timeout | undefined;
  let firstAt = 0;

  function changed() {
    // Constant writing must not put the reading off for ever.
    if (settling && performance.now() - firstAt > 5 * SETTLE_MS) return;
    if (!settling) firstAt = performance.now();
    clearTimeout(settling);
    settling = setTimeout(() => {
      arm();
      onChange();
    }, SETTLE_MS);
  }

  function stop() {
    clearTimeout(settling);
    settling = undefined;
    for (const watcher of watchers) watcher.close();
  }

  function arm() {
    stop();
    const parent = dirname(folder);
    watchers = [parent, folder, ...Object.values(FOLDERS).map((name) => join(folder, name))].flatMap((path) => {
      const listener = (_: string, name: string | null) => (path !== parent || name === basename(folder)) && changed();
      try {
        return watch(path, { persistent: false }, listener).on("error", changed);
      } catch {
        // It is missing, and its parent's watcher will say when it is back.
        return [];
      }
    });
  }

  arm();
  return stop;
}
