import { createWriteStream } from "node:fs";
import { mkdir, statfs, symlink, utimes } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import { FORMAT, type Manifest, type Member, readManifest } from "./manifest.ts";
import { membersOf } from "./members.ts";

/** Unpacks a backup into an empty folder. Nothing is ever written outside it. */
export async function unpack(file: string, folder: string, signal: AbortSignal): Promise<Manifest> {
  const notOurs = new ParlorError("invalid", `${file} is not a Parlor backup.`);
  const escapes = (name: string) =>
    new ParlorError(
      "refused",
      `${file} holds ${JSON.stringify(name)}, which does not belong in a home. Nothing was restored.`,
    );
  let manifest: Manifest | undefined;
  const links: Member["header"][] = [];
  const { bavail, bsize } = await statfs(folder);
  let room = bavail * bsize;

  for await (const member of membersOf(file, signal)) {
    if (!manifest) {
      manifest = await readManifest(member);
      if (!manifest) throw notOurs;
      if (manifest.format > FORMAT) throw fromNewerParlor(file);
      continue;
    }
    const { name, type } = member.header;
    const leaves = isAbsolute(name) || name.split(/[\\/]/).includes("..");
    if (leaves || !["file", "directory", "symlink"].includes(type)) throw escapes(name);
    // A small archive can hold more than any disk, which must not be found out by filling this one.
    room -= Math.max(member.header.size, bsize);
    if (room < 0) throw tooLarge(file, bavail * bsize);
    const path = join(folder, name);
    await mkdir(type === "directory" ? path : dirname(path), { recursive: true, mode: 0o700 });
    if (type === "symlink") links.push(member.header);
    if (type === "file") await writeMember(member, path);
    else member.resume();
  }
  if (!manifest) throw notOurs;

  // Links come last, so that nothing is written through one. Every folder is made by now, so none can become a link.
  for (const { name, linkname } of links) {
    const path = join(folder, name);
    const parent = dirname(path);
    if (parent === folder || parent.toLowerCase() === join(folder, "private").toLowerCase()) throw escapes(name);
    await symlink(linkname, path).catch((error) => {
      throw error.code === "EEXIST" ? escapes(name) : error;
    });
  }
  return manifest;
}

export function fromNewerParlor(file: string): ParlorError {
  return new ParlorError("refused", `${file} was made by a newer Parlor. Update Parlor to restore it.`);
}

function tooLarge(file: string, freeBytes: number): ParlorError {
  const cause = `${file} holds more than the ${formatBytes(freeBytes)} that are free on this disk`;
  return new ParlorError("refused", `${cause}. Make room, and try again. Nothing was restored.`);
}

/** Only the owner has any rights, and of the stored mode only the execute bit counts. */
async function writeMember(member: Member, path: string): Promise<void> {
  const { mode, mtime } = member.header;
  const output = createWriteStream(path, { flags: "wx", mode: 0o600 | (mode & 0o100), flush: true });
  await pipeline(member as AsyncIterable<Buffer>, output);
  await utimes(path, mtime, mtime);
}
