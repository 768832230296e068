import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, sep } from "node:path";

/** Linux's own limit. */
const MAX_LINKS_FOLLOWED = 40;

/** The usual disks of macOS and Windows take `.GIT` for `.git`, and either form of an accented letter. */
export const foldName =
  process.platform === "linux" ? (name: string) => name : (name: string) => name.normalize().toLowerCase();

/** Whether `path` is `folder` or below it. Both are absolute and normal; `/` holds every drive. */
export function isInside(folder: string, path: string): boolean {
  const outer = foldName(folder);
  const inner = foldName(path);
  const endsThere = inner.length === outer.length || inner[outer.length] === sep || outer[outer.length - 1] === sep;
  return (endsThere && inner.startsWith(outer)) || folder === "/";
}

/** Every spelling of a folder that `path` is inside, as `isInside` has it, from itself outwards. */
export function foldersOver(path: string): string[] {
  const folders = [path];
  for (let end = path.length - 1; end >= 0; end--) {
    if (path[end] === sep) folders.push(path.slice(0, end + 1), path.slice(0, end));
  }
  return [...folders, "/"];
}

/** macOS shows these folders a second time on its data volume, and `realpath` leaves both names as they are. */
export const withoutDataVolume = (path: string) =>
  path.replace(/^\/System\/Volumes\/Data(?=\/(Users|Applications|Library|Volumes|private|opt|usr\/local)(\/|$))/i, "");

const usualName = process.platform === "darwin" ? withoutDataVolume : (path: string) => path;

/**
 * As `realpath`, but for a file yet to be made too, also at the end of a dangling link.
 * `onDisk` says where a path is really kept, for one who sees the disk through a sandbox.
 */
export function followLinks(path: string, onDisk?: (seen: string) => string): string {
  if (onDisk) return walkLinks(path, onDisk);
  if (existsSync(path) || dirname(path) === path) return usualName(realpathSync.native(path));
  const isDangling = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDangling ? followLinks(walkLinks(path, (seen) => seen)) : join(followLinks(dirname(path)), basename(path));
}

function walkLinks(path: string, onDisk: (seen: string) => string): string {
  let { root: at } = parse(path);
  const ahead = path.slice(at.length).split(sep);
  for (let links = 0, name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    const next = join(at, name);
    const entry = onDisk(next);
    if (!lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) {
      at = next;
      continue;
    }
    if (++links > MAX_LINKS_FOLLOWED) throw Object.assign(new Error(`${path} is a loop of links.`), { code: "ELOOP" });
    const target = readlinkSync(entry);
    if (isAbsolute(target)) at = parse(target).root;
    ahead.unshift(...target.slice(parse(target).root.length).split(sep));
  }
  return onDisk(at);
}

/** A path that cannot be resolved leads nowhere, so it stands for itself. */
export function realOrSame(path: string): string {
  try {
    return followLinks(path);
  } catch {
    return path;
  }
}
