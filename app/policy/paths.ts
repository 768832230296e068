import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** The usual disks of macOS and Windows take `.GIT` for `.git`, and either form of an accented letter. */
export const foldName =
  process.platform === "linux" ? (name: string) => name : (name: string) => name.normalize().toLowerCase();

/** Whether `path` is `folder` or below it. Both are absolute and normal. */
export function isInside(folder: string, path: string): boolean {
  const [outer, inner] = [foldName(folder), foldName(path)];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

/** As `realpath`, but for a file yet to be made too, also at the end of a dangling link. */
export function followLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || dirname(path) === path) throw error;
  }
  const folder = followLinks(dirname(path));
  const entry = join(folder, basename(path));
  if (!lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) return entry;
  return followLinks(resolve(folder, readlinkSync(entry)));
}

/** A path that cannot be resolved leads nowhere, so it stands for itself. */
export function realOrSame(path: string): string {
  try {
    return followLinks(path);
  } catch {
    return path;
  }
}
