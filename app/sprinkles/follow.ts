import { type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { type Listing, listSprinkles } from "./folder.ts";

/** Long enough to take a save in several steps for one change, and too short to notice. */
const SETTLE_MS = 100;

/** Calls `onChange` soon after anything below `root` changes, also when it is removed and made again. */
export function followSprinkles(root: string, onChange: () => void) {
  let watchers: FSWatcher[] = [];
  let settling: NodeJS.Timeout | undefined;

  function changed() {
    settling ??= setTimeout(onChange, SETTLE_MS).unref();
  }

  function follow(folder: string, only?: string) {
    const listener = (_: string, name: string | null) => (only === undefined || name === only) && changed();
    try {
      watchers.push(watch(folder, { persistent: false }, listener).on("error", changed));
    } catch {
      // It is missing, and the watcher of the folder above will say when it is back.
    }
  }

  function letGo(): FSWatcher[] {
    const earlier = watchers;
    watchers = [];
    clearTimeout(settling);
    settling = undefined;
    return earlier;
  }

  return {
    hasChanged: () => settling !== undefined,

    list(): Map<string, Listing> {
      const earlier = letGo();
      for (const step of [dirname(root), root]) follow(dirname(step), basename(step));
      const listings = listSprinkles(root, follow);
      for (const watcher of earlier) watcher.close();
      return listings;
    },

    close() {
      for (const watcher of letGo()) watcher.close();
    },
  };
}
