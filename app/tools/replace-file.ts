import { randomBytes } from "node:crypto";
import { type BigIntStats, constants, lstatSync, renameSync } from "node:fs";
import { type FileHandle, open, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { onceReleased } from "../store/once-released.ts";
import { syncFolder } from "../store/write-atomically.ts";
import { codeOf } from "../system-errors.ts";
import { stampOf } from "./seen-files.ts";
import { holdNewFolder, NO_LINKS } from "./verified-open.ts";

const CREATE = constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL | NO_LINKS;

export interface Replacement {
  path: string;
  temporary: string;
  content: Buffer;
  /** The file that `content` was made from; undefined if there was none. */
  original: BigIntStats | undefined;
}

export function temporaryBeside(path: string): string {
  return join(dirname(path), `.parlor-${randomBytes(6).toString("hex")}.tmp`);
}

/** Whether a name is one that Parlor writes under before it renames the file into place. */
export const isTemporary = (name: string) => /^\.parlor-[0-9a-f]{12}(\.tmp)?$/.test(name);

/**
 * Puts new content in a user's file, whole and on disk, with its mode and owner kept.
 * Returns false, with nothing changed, if the file is no longer `original`.
 */
export async function replaceFile({ path, temporary, content, original }: Replacement): Promise<boolean> {
  const made = [path];
  using folder = holdNewFolder(dirname(path), (newFolder) => made.push(newFolder));
  const [from, to] = [basename(temporary), basename(path)];
  try {
    {
      await using file = await open(folder.at(from), CREATE, original ? 0o600 : 0o666);
      await file.writeFile(content);
      if (original) await inherit(file, original);
      await file.sync();
    }
    const isReplaced = await onceReleased(() => {
      // Nothing is awaited between the look and the rename, which leaves another program only microseconds.
      const now = lstatSync(folder.at(to), { bigint: true, throwIfNoEntry: false });
      if ((now && stampOf(now)) !== (original && stampOf(original))) return false;
      renameSync(folder.at(from), folder.at(to));
      return true;
    });
    if (!isReplaced) return false;
  } finally {
    await rm(folder.at(from), { force: true });
  }
  // The change is made, so a disk that cannot flush a folder (some network ones) does not fail the call.
  for (const entry of made) await syncFolder(dirname(entry)).catch(() => {});
  return true;
}

async function inherit(file: FileHandle, { uid, gid, mode }: BigIntStats) {
  // Only root may give a file away, and some disks know neither owners nor modes.
  const ifAllowed = (error: unknown) => {
    if (!["EPERM", "ENOTSUP", "EINVAL"].includes(codeOf(error))) throw error;
  };
  await file.chown(-1, Number(gid)).catch(ifAllowed);
  await file.chown(Number(uid), -1).catch(ifAllowed);
  // Last, because a change of owner clears the set-user-id bit.
  await file.chmod(Number(mode) & 0o7777).catch(ifAllowed);
}
