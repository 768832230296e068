import { basename, dirname, join, sep } from "node:path";
import { messageOf } from "../contract/errors.ts";
import type { Core } from "../engine/core.ts";
import { isInside, realOrSame } from "../policy/paths.ts";
import { openFile } from "../tools/file-access.ts";
import { isTemporary } from "../tools/replace-file.ts";
import { hashOf } from "../tools/seen-files.ts";
import type { Authority } from "./authority.ts";
import type { PathChange } from "./event.ts";
import type { Channel } from "./outbox.ts";
import { IGNORED_FOLDERS, type openTreeEvents } from "./tree-events.ts";
import { eventOf, type Trigger } from "./trigger.ts";
import type { TriggerRows } from "./trigger-rows.ts";
import { type FileChange, type FileFilter, watchedFiles } from "./watched-files.ts";

/** A folder that never falls quiet is still reported this often, or each second debounce if that is longer. */
const LONGEST_DELAY_MS = 5_000;
/** One commit, and at most one lick. It holds the main thread for about a frame. */
const CHANGES_PER_COMMIT = 2_000;
/** Past this, it is quicker to look at everything. */
const MAX_DIRTY_PATHS = 20_000;
const MAX_SELF_FED_TURNS = 5;
/** More than the file tools ever write, so a larger file is not worth hashing. */
const MAX_OWN_WRITE_BYTES = 32 * 1024 ** 2;

/** Finder and Explorer write these when a person merely looks at a folder. */
const LITTER = [".DS_Store", "Thumbs.db", "desktop.ini"];

export interface WatchParts {
  core: Core;
  rows: TriggerRows;
  channel: Channel;
  authority: Authority;
  /** Parlor's own folders, whose changes would wake a watch on the home folder for ever. */
  ignored: string[];
  listen: ReturnType<typeof openTreeEvents>;
  /** Whether a rewind is writing it. */
  isRestoring(path: string): boolean;
  turnOf(agent: string, times: number[]): number | undefined;
  /** Part of the open transaction. */
  pause(trigger: Trigger): void;
}

export type Watch = ReturnType<typeof startWatch>;

/** One running watch. What it reports and what it remembers having reported are one commit. */
export function startWatch(parts: WatchParts, first: Trigger<"fswatch">) {
  const { core, rows, channel, authority } = parts;
  const { id, root, glob } = first;
  const files = watchedFiles(core.store, id);
  const closing = new AbortController();
  const troubles = { events: null as unknown, files: null as unknown };
  let trigger = first;
  let dirty = new Set<string>();
  let dirtySince = 0;
  let timer: NodeJS.Timeout | undefined;
  let selfFed = { turns: 0, last: -1 };

  rows.rebase(id, JSON.stringify([root, glob]), Date.now());
  const filter = import("../globs.ts").then(({ globTest }): FileFilter => {
    const matches = globTest(glob);
    const within = (path: string) => path.slice(root.length).replace(/^[\\/]/, "");
    const isIgnored = (name: string) => IGNORED_FOLDERS.includes(name) || LITTER.includes(name) || isTemporary(name);
    const ours = parts.ignored.filter((folder) => isInside(root, folder) || isInside(folder, root));
    return {
      skips: (path) => within(path).split(sep).some(isIgnored) || ours.some((folder) => isInside(folder, path)),
      matches: (file) => matches(within(file) || basename(file)),
    };
  });
  const events = parts.listen(root, { onPaths, onTrouble: (error) => setTrouble("events", error) });
  let lastLook: Promise<void> = events.ready;
  const ready = look([root]);

  function setTrouble(source: keyof typeof troubles, error: unknown) {
    troubles[source] = error;
    const cause = troubles.events ?? troubles.files;
    const sentence = `The watch ${trigger.name} is not working: ${messageOf(cause).replace(/\.?$/, ".")}`;
    core.problems.set(`watch ${id}`, cause && !closing.signal.aborted ? sentence : null);
  }

  function onPaths(paths: string[]) {
    if (dirty.size === 0) dirtySince = performance.now();
    for (const path of paths) dirty.add(path);
    if (dirty.has(root) || dirty.size > MAX_DIRTY_PATHS) dirty = new Set([root]);
    const leftMs = dirtySince + Math.max(LONGEST_DELAY_MS, 2 * trigger.debounce) - performance.now();
    clearTimeout(timer);
    timer = setTimeout(look, Math.max(0, Math.min(trigger.debounce, leftMs)));
  }

  /** Looks take turns. Without `only`, it is at all that is dirty by then. */
  function look(only?: string[], after?: () => void): Promise<void> {
    lastLook = lastLook.then(async () => {
      const tops = only ?? [...dirty];
      if (!only || only.includes(root)) dirty = new Set();
      try {
        await report(tops);
        after?.();
        if (tops.includes(root)) setTrouble("files", null);
      } catch (error) {
        // Nothing was remembered, so the next look finds it all again.
        dirty = new Set([root]);
        setTrouble("files", error);
      }
    });
    return lastLook;
  }

  async function report(tops: string[]) {
    const { signal } = closing;
    signal.throwIfAborted();
    const changes = await files.compare(tops, await filter, signal);
    const listedAt = rows.get(id)?.since ?? null;
    const news = new Set<FileChange>();
    for (const change of changes) {
      const wasThere = listedAt !== null && change.isNew && change.at <= listedAt + 1;
      if (wasThere || (change.stamp === null && trigger.removals === false) || parts.isRestoring(change.path)) continue;
      if (!(change.ownHash && (await isOwnWrite(change, signal)))) news.add(change);
    }
    for (let start = 0; start < changes.length; start += CHANGES_PER_COMMIT) {
      const slice = changes.slice(start, start + CHANGES_PER_COMMIT);
      await core.store.commit(() => {
        signal.throwIfAborted();
        for (const change of slice) files.remember(change);
        raise(readable(slice.filter((change) => news.has(change))));
      });
    }
    if (listedAt !== null && tops.includes(root)) rows.update(id, { since: null });
  }

  /** A watch that an agent set up names no file that the agent could not have found itself. */
  function readable(changes: FileChange[]): FileChange[] {
    const authors = trigger.authors.flatMap((author) => core.agents.get(author) ?? []);
    if (authors.length === 0 || changes.length === 0) return changes;
    const sights = authors.map(authority.sight);
    return [...Map.groupBy(changes, ({ path }) => dirname(path))].flatMap(([folder, inside]) => {
      const real = realOrSame(folder);
      return inside.filter(({ path }) => sights.every(({ mayRead }) => mayRead(join(real, basename(path)))));
    });
  }

  function raise(changes: FileChange[]) {
    if (changes.length === 0) return;
    const paths = changes.map(({ path, stamp }): PathChange => [path, stamp === null ? "gone" : "changed"]);
    const event = { ...eventOf(trigger), paths, count: paths.length };
    const turn = parts.turnOf(
      trigger.agent,
      changes.map(({ at }) => at),
    );
    if (turn === undefined) selfFed = { turns: 0, last: -1 };
    else if (turn !== selfFed.last) selfFed = { turns: selfFed.turns + 1, last: turn };
    if (selfFed.turns < MAX_SELF_FED_TURNS) return void channel.raise(event);

    const line = `The watch ${trigger.name} is paused: ${MAX_SELF_FED_TURNS} runs in a row were woken by nothing but your own commands. Tell the user, who can resume it on the Licks page.`;
    const shown = `The watch ${trigger.name} is paused, because only the agent's own commands were waking it. Resume it on the Licks page.`;
    channel.raise({ ...event, line, shown, severity: "warn", alone: true });
    parts.pause(trigger);
  }

  return {
    ready,
    fits: (other: Trigger<"fswatch">) => other.root === root && other.glob === glob,
    update(latest: Trigger<"fswatch">) {
      trigger = latest;
    },

    /** An agent is about to write a file. What others did to it before is reported first, so that it is not swallowed. */
    async beforeWrite(agent: string, path: string, hash: string): Promise<void> {
      if (agent !== trigger.agent || !isInside(root, path) || !(await filter).matches(path)) return;
      await look([path], () => files.expect(path, hash));
    },

    /** Reports what has happened to these paths, without waiting for their events. */
    async lookAt(paths: string[]): Promise<void> {
      const inside = paths.filter((path) => isInside(root, path));
      if (inside.length > 0) await look(inside);
    },

    async close(): Promise<void> {
      closing.abort();
      clearTimeout(timer);
      setTrouble("events", null);
      await Promise.all([events.close(), lastLook]);
    },
  };
}

async function isOwnWrite({ path, ownHash }: FileChange, signal: AbortSignal): Promise<boolean> {
  try {
    using file = openFile({ path, shown: path });
    return file !== undefined && hashOf(await file.whole(MAX_OWN_WRITE_BYTES, "", signal)) === ownHash;
  } catch {
    return false;
  }
}
