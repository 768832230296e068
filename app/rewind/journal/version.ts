import type { Stats } from "node:fs";
import type { Untracked } from "../../contract/rewind.ts";

/**
 * What is at a path, as one comparable string: `file <mode> <hash>`, `link 777 <hash of its target>`,
 * `folder <mode>`, `absent`, or `unknown <why>` for something that is there and was not captured.
 */
export type Version = `${"file" | "link" | "folder" | "unknown"} ${string}` | "absent";

export const ABSENT = "absent";

export const unknown = (why: Untracked): Version => `unknown ${why}`;
export const folderVersion = (mode: number): Version => `folder ${octal(mode)}`;
export const fileVersion = (mode: number, hash: string): Version => `file ${octal(mode)} ${hash}`;
export const linkVersion = (hash: string): Version => `link 777 ${hash}`;

export const isFolder = (version: Version) => version.startsWith("folder");
export const isFile = (version: Version) => version.startsWith("file");
export const isLink = (version: Version) => version.startsWith("link");

export function whyUnknown(version: Version): Untracked | undefined {
  return version.startsWith("unknown") ? (version.split(" ")[1] as Untracked) : undefined;
}

export const modeOf = (version: Version) => Number.parseInt(version.split(" ")[1] ?? "", 8);
export const contentOf = (version: Version): string | undefined => version.split(" ")[2];
/** The hash as the file tools spell it. */
export const hexOf = (version: Version) => Buffer.from(contentOf(version) ?? "", "base64url").toString("hex");

const octal = (mode: number) => (mode & 0o7777).toString(8);

/** Changes whenever a file does, unless both changes fall in one tick of the disk's clock. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Several ticks of the clock that stamps files; and the same on a disk that keeps whole seconds, or FAT's two. */
export const TICK_MS = 50;
const COARSE_TICK_MS = 3000;

/** For a file about to be read. One that changed this instant gets a stamp that matches nothing, and is read again. */
export function trustedStampOf(stats: Stats): string {
  const tickMs = stats.mtimeMs % 10 === 0 && stats.ctimeMs % 10 === 0 ? COARSE_TICK_MS : TICK_MS;
  return Date.now() - stats.ctimeMs > tickMs ? stampOf(stats) : `${stats.ino} ${stats.size}`;
}

export const inodeIn = (stamp: string) => Number(stamp.split(" ")[0]);
export const sizeIn = (stamp: string) => Number(stamp.split(" ")[1] ?? 0);
