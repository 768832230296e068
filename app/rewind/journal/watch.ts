import { type FSWatcher, readFileSync, statfsSync, watch } from "node:fs";
import { basename } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { onDisk } from "./byte-path.ts";
import type { Rules } from "./ignore-rules.ts";

// Linux queues a file's event before the call that changed it returns, so reading the queue to its end shows all
// that a finished command did. No other system promises that, and there every capture looks at every file.
// @parcel/watcher will not do here: it holds events back for 50 ms, and misses files in folders made by `mkdir -p`.

/** ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS. A network disk does not report what other machines change. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
/** The system's watches are shared with the user's editor. A tree of more folders is compared whole instead. */
const MAX_WATCHED_FOLDERS = 20_000;
/** Past this, looking at every file is about as quick, and needs no list. */
const MAX_DIRTY_NAMES = 20_000;

/** Node is not told when the queue overflows. But then all of a full queue arrives in one tick, which is counted. */
const flood = { events: 0, threshold: 0, count: 0 };

function countEvent() {
  if (flood.events++ === 0) {
    setImmediate(() => {
      flood.events = 0;
    });
  }
  if (flood.events === flood.threshold) flood.count++;
}

function canWatch(folder: string): boolean {
  if (process.platform !== "linux" || !LOCAL_DISKS.includes(statfsSync(onDisk(folder)).type)) return false;
  // A quarter, since other watchers in this process fill the same queue uncounted.
  flood.threshold ||= Math.ceil(Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8")) / 4);
  return true;
}

/** Resolves once every event from before this call has been heard: a whole poll lies between the two ticks. */
export async function hearEverything(): Promise<void> {
  await nextTick();
  await nextTick();
}

export type Watch = ReturnType<typeof watchTree>;

/** Knows which names in a tree may have changed since they were last taken, or that it cannot tell. */
export function watchTree(root: string) {
  const folders = new Map<string, { watcher: FSWatcher; rules: Rules }>();
  let dirty = new Map<string, Set<string>>();
  let dirtyNames = 0;
  let floodsSeen = flood.count;
  let complete = false;
  let device: number | undefined;

  /** Makes the next `take` answer "any". */
  function distrust() {
    complete = false;
  }

  function close() {
    for (const { watcher } of folders.values()) watcher.close();
    folders.clear();
    distrust();
  }

  function hear(folder: string, name: string | null) {
    countEvent();
    // A folder's own removal is reported under its own name, and only the root has no parent to report it too.
    if (name === null || (folder === root && name === basename(root)) || dirtyNames > MAX_DIRTY_NAMES) distrust();
    if (!complete || name === null) return;
    const names = dirty.get(folder) ?? new Set();
    if (!names.has(name)) dirtyNames++;
    dirty.set(folder, names.add(name));
  }

  function remove(folder: string) {
    folders.get(folder)?.watcher.close();
    folders.delete(folder);
  }

  return {
    close,
    distrust,
    remove,
    rulesOf: (folder: string) => folders.get(folder)?.rules,

    /** By folder. Undefined means "any": the caller must then walk the whole tree, and `add` each folder. */
    take(): Map<string, Set<string>> | undefined {
      const taken = complete && floodsSeen === flood.count ? dirty : undefined;
      if (!taken) close();
      dirty = new Map();
      dirtyNames = 0;
      floodsSeen = flood.count;
      complete = true;
      return taken;
    },

    /** Call it before listing the folder, so that nothing falls between the two. The caller fills in the rules. */
    add(folder: string, onDevice: number): { rules: Rules } {
      const watched = { rules: [] };
      remove(folder);
      try {
        complete &&= folders.size < MAX_WATCHED_FOLDERS && (onDevice === device || canWatch(folder));
        if (!complete) return watched;
        device = onDevice;
        const watcher = watch(onDisk(folder), { encoding: "latin1", persistent: false }, (_, name) =>
          hear(folder, name),
        );
        folders.set(folder, Object.assign(watched, { watcher: watcher.on("error", distrust) }));
      } catch {
        distrust();
      }
      return watched;
    },
  };
}
