import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Clock } from "../clock.ts";
import { fold } from "../contract/matching.ts";
import type { Home } from "../home.ts";
import { slices } from "../slices.ts";
import { commonOptions, ripgrepPath } from "../tools/ripgrep.ts";

/** Some 30 MB at most. Past either, a path can still be typed out. */
const MAX_PATHS = 250_000;
const MAX_CHARS = 16_000_000;
/** A whole disk, or a slow one, is offered as far as it was walked. */
const WALK_MS = 5_000;
/** After a pause in the typing this long, files may have been made. */
const PAUSE_MS = 2_000;
/** A folder that takes longer to walk is searched as it was last time. */
const PATIENCE_MS = 300;
/** Then the memory is given back. */
const KEPT_MS = 120_000;

/** Relative, with forward slashes. Folders end in one. */
export interface Listing {
  paths: string[];
  folded: string[];
}

interface Walk {
  folder: string;
  listing: Promise<Listing>;
  isDone: boolean;
  /** The last whole listing of this folder. */
  earlier?: Listing;
  stop: AbortController;
}

/** The folder that was last pointed into. Nothing watches it: it is walked again whenever a new `@` begins. */
export function openListings(clock: Clock, home: Home) {
  let walk: Walk | undefined;
  let usedAt = 0;
  let cancelForgetting = () => {};

  function forget() {
    cancelForgetting();
    walk?.stop.abort();
    walk = undefined;
  }

  function begin(folder: string): Walk {
    const earlier = walk?.folder === folder ? walk.earlier : undefined;
    const stop = new AbortController();
    const listing = list(folder, home, stop.signal).then((whole) => {
      Object.assign(begun, { isDone: true, earlier: whole });
      return whole;
    });
    const begun: Walk = { folder, listing, isDone: false, earlier, stop };
    walk?.stop.abort();
    return begun;
  }

  return {
    /** `isNew` is the `@` itself, which is answered at once while the walk gets ahead of the next key. */
    async of(folder: string, isNew: boolean): Promise<Listing> {
      const isStale = isNew || clock.now() - usedAt > PAUSE_MS;
      if (walk?.folder !== folder || (isStale && walk.isDone)) walk = begin(folder);
      usedAt = clock.now();
      cancelForgetting();
      cancelForgetting = clock.after(KEPT_MS, forget);

      const { earlier, listing, isDone } = walk;
      if (!earlier) return listing;
      if (isNew || isDone) return earlier;
      const { promise: impatient, resolve } = Promise.withResolvers<Listing>();
      return Promise.race([listing, impatient]).finally(clock.after(PATIENCE_MS, () => resolve(earlier)));
    },
    close: forget,
  };
}

/** What ignore files leave. It follows no links, and a folder that cannot be walked is empty. */
async function list(folder: string, home: Home, signal: AbortSignal): Promise<Listing> {
  const listing: Listing = { paths: [], folded: [] };
  const folders = new Set<string>();
  const breathe = slices();
  const child = spawn(await ripgrepPath(), [...commonOptions(folder), "--files", "--path-separator=/"], {
    cwd: folder,
    env: { HOME: home.user },
    stdio: ["ignore", "pipe", "ignore"],
    timeout: WALK_MS,
    windowsHide: true,
    signal,
  });
  const closed = once(child, "close").catch(() => {});

  function add(path: string, folded: string) {
    const parent = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
    if (parent && !folders.has(parent)) {
      folders.add(parent);
      add(parent, fold(parent));
    }
    listing.paths.push(path);
    listing.folded.push(folded === path ? path : folded);
  }

  let partial = "";
  let chars = 0;
  for await (const piece of child.stdout.setEncoding("utf8")) {
    const text: string = partial + piece;
    const paths = text.split("\0");
    const folded = fold(text).split("\0");
    partial = paths.pop() ?? "";
    for (const [index, path] of paths.entries()) add(path, folded[index] ?? path);
    chars += piece.length;
    if (listing.paths.length >= MAX_PATHS || chars >= MAX_CHARS) break;
    await breathe();
  }
  child.kill();
  await closed;
  return listing;
}
