import { existsSync, type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import type { AsyncSubscription, BackendType, Event } from "@parcel/watcher";

/** Past this many at once, the system's queue may have overflowed without a word, so everything is looked at. */
const TRUSTED_EVENTS = 1_000;
export const IGNORED_FOLDERS = [".git", "node_modules"];
/** The same, for the library, which takes two thirds longer to start with globs. */
const IN_IGNORED_FOLDER = /(^|[\\/])(\.git|node_modules)([\\/]|$)/;

/** Named, so that the library does not go looking for Watchman. */
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  linux: "inotify",
  darwin: "fs-events",
  win32: "windows",
};

export interface TreeListener {
  /** Something at or below each of these may have changed. */
  onPaths(paths: string[]): void;
  /** Null once events flow again. */
  onTrouble(error: unknown): void;
}

/** Events are only hints of where to look. The library shares its state by folder, so watches of one folder share too. */
export function openTreeEvents(ignored: string[]) {
  const trees = new Map<string, ReturnType<typeof followTree>>();
  return function listen(root: string, listener: TreeListener) {
    const tree = trees.get(root) ?? followTree(root, ignored);
    trees.set(root, tree);
    tree.listeners.add(listener);
    return {
      /** Resolves once nothing more can be missed, having told the listener to look at everything. */
      ready: tree.renew(),
      async close() {
        tree.listeners.delete(listener);
        if (tree.listeners.size > 0) return;
        await tree.renew();
        if (tree.listeners.size === 0) trees.delete(root);
      },
    };
  };
}

function followTree(root: string, ignored: string[]) {
  const listeners = new Set<TreeListener>();
  let subscription: AsyncSubscription | undefined;
  let doorstep: FSWatcher | undefined;
  let renewed = Promise.resolve();
  let queued = false;

  function tell(paths: string[]) {
    for (const listener of listeners) listener.onPaths(paths);
  }

  function onEvents(error: Error | null, events: Event[]) {
    if (error || events.length > TRUSTED_EVENTS || events.some(hidesFolders)) void renew();
    else tell(events.map(({ path }) => path));
  }

  /** Watches the nearest folder above that exists, for the name that leads to the root. */
  function watchDoorstep() {
    let step = root;
    while (!existsSync(dirname(step))) step = dirname(step);
    doorstep = watch(dirname(step), { persistent: false }, (type, name) => {
      if (name !== basename(step) && name !== basename(dirname(step))) return;
      if (type === "rename") void renew();
      else if (!subscription) tell([root]);
    }).on("error", renew);
    if (step !== root && existsSync(step)) void renew();
  }

  async function subscribe() {
    queued = false;
    doorstep?.close();
    await subscription?.unsubscribe().catch(() => {});
    subscription = undefined;
    if (listeners.size === 0) return;
    let trouble: unknown = null;
    try {
      watchDoorstep();
      if (lstatSync(root, { throwIfNoEntry: false })?.isDirectory()) {
        const { default: watcher } = await import("@parcel/watcher");
        const ignore = [...ignored, IN_IGNORED_FOLDER];
        subscription = await watcher.subscribe(root, onEvents, { ignore, backend: BACKENDS[process.platform] });
      }
    } catch (error) {
      trouble = error;
      // A folder that vanished in the middle of the listing is no reason to give up.
      if (/No such file/i.test(String(error))) void renew();
    }
    for (const listener of listeners) listener.onTrouble(queued ? null : trouble);
    tell([root]);
  }

  function renew(): Promise<void> {
    if (!queued) renewed = renewed.then(subscribe);
    queued = true;
    return renewed;
  }

  return { listeners, renew };
}

/** On Linux, the library follows a new folder but not those that are already inside it. */
function hidesFolders({ type, path }: Event): boolean {
  if (type === "delete" || process.platform !== "linux") return false;
  try {
    const isFollowed = (name: string) => !IGNORED_FOLDERS.includes(name);
    const inside = lstatSync(path).isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
    return inside.some((item) => item.isDirectory() && isFollowed(item.name));
  } catch {
    return false;
  }
}
