import { lstatSync, readdirSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { attempt } from "../system-errors.ts";
import { foldName } from "./paths.ts";
import { AGENT_FOLDERS, type Landmarks } from "./runs-later.ts";
import { isSettled } from "./while-unchanged.ts";

/** Bounds the memory of one walk. The shallowest come first, so it is the deepest that go unseen. */
export const MAX_FOLDERS_WALKED = 50_000;
/** How long a walk holds the main thread at a time. */
const SLICE_MS = 4;
/** A folder whose own entry is larger holds thousands of names, and is listed off the main thread. */
const LARGE_FOLDER_BYTES = 64 * 1024;

const LIST_AND_ENTER = 0o500;

/** Everything in there is code that runs later, so a hook adds nothing. */
const NEVER_WALKED = ["node_modules"];
const BULK_OF_A_REPOSITORY = ["objects", "refs", "logs", "lfs", "hooks", "info"];

interface Listing extends Landmarks {
  stamp: string | undefined;
  folders: string[];
}

/** Finds the repositories and agent folders below `root`. A later walk lists only folders that have changed. */
export function landmarkWalker(root: string, skipped: string) {
  let known = new Map<string, Listing>();

  return async (): Promise<Landmarks & { folders: number }> => {
    const found: Landmarks = { repositories: [], wholeFolders: [] };
    const listings = new Map<string, Listing>();
    const queue = [root];
    let sliceEndsAt = performance.now() + SLICE_MS;
    for (const folder of queue) {
      const stats = attempt(() => lstatSync(folder));
      if (!stats?.isDirectory() || folder === skipped) continue;
      if (stats.uid === process.getuid?.() && (stats.mode & LIST_AND_ENTER) !== LIST_AND_ENTER) {
        found.wholeFolders.push(folder);
        continue;
      }
      const stamp = `${stats.ino}:${stats.ctimeMs}`;
      let listing = known.get(folder);
      if (listing?.stamp !== stamp) {
        listing = {
          stamp: isSettled(stats) ? stamp : undefined,
          ...(await list(folder, stats.size > LARGE_FOLDER_BYTES)),
        };
      }
      listings.set(folder, listing);
      found.repositories.push(...listing.repositories);
      found.wholeFolders.push(...listing.wholeFolders);
      for (const child of listing.folders) if (queue.length < MAX_FOLDERS_WALKED) queue.push(child);
      if (performance.now() < sliceEndsAt) continue;
      await breathe();
      sliceEndsAt = performance.now() + SLICE_MS;
    }
    known = listings;
    return { ...found, repositories: [...new Set(found.repositories)], folders: queue.length };
  };
}

async function list(folder: string, large: boolean): Promise<Omit<Listing, "stamp">> {
  const options = { withFileTypes: true } as const;
  const entries = large
    ? await readdir(folder, options).catch(() => [])
    : (attempt(() => readdirSync(folder, options)) ?? []);
  const named = (...names: string[]) =>
    entries.filter(({ name }) => names.includes(foldName(name))).map(({ name }) => join(folder, name));
  // By its shape, as git does: that also finds submodules, worktrees and bare repositories.
  const isRepository = named(foldName("HEAD"), "objects").length > 1 || named("commondir").length > 0;
  const passed = [...NEVER_WALKED, ...AGENT_FOLDERS, ...(isRepository ? BULK_OF_A_REPOSITORY : [])];
  return {
    repositories: [...named(".git"), ...(isRepository ? [folder] : [])],
    wholeFolders: named(...AGENT_FOLDERS),
    folders: entries
      .filter((entry) => entry.isDirectory() && !passed.includes(entry.name))
      .map(({ name }) => join(folder, name)),
  };
}
