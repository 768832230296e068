import { closeSync, constants, createReadStream, createWriteStream, existsSync, fstatSync } from "node:fs";
import { mkdtemp, readlink, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { type Pack, pack } from "tar-stream";
import { messageOf, ParlorError } from "../contract/errors.ts";
import type { Home } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import { onceReleased } from "../store/once-released.ts";
import { syncFolder } from "../store/write-atomically.ts";
import { codeOf, unlessGone } from "../system-errors.ts";
import { openVerified } from "../tools/verified-open.ts";
import { homeFiles } from "./home-files.ts";
import { FORMAT, MANIFEST_NAME, type Manifest, readManifest } from "./manifest.ts";
import { membersOf } from "./members.ts";
import { takeSnapshot } from "./snapshot.ts";

export interface Backup {
  home: Home;
  file: string;
  withKeys: boolean;
  signal: AbortSignal;
}

/** Writes a home into one file and returns its size. It only reads the home, so a running host is never held up. */
export async function backUp(backup: Backup): Promise<number> {
  const { home, file, signal } = backup;
  if (!existsSync(home.database)) throw new ParlorError("not-found", `There is nothing to back up in ${home.root}.`);
  try {
    await checkTarget(backup);
    const scratch = await mkdtemp(join(dirname(file), ".parlor-backup-"));
    await using _ = { [Symbol.asyncDispose]: () => rm(scratch, { recursive: true, force: true }) };
    const [snapshot, unfinished] = [join(scratch, "database"), join(scratch, "archive")];

    // First the database: a blob is written before the row that names it, so all of those are there to be listed.
    takeSnapshot(home.database, snapshot);
    const archive = pack();
    // Its errors surface through the pipeline.
    archive.on("error", () => {});
    const output = createWriteStream(unfinished, { mode: 0o600, flush: true });
    const written = pipeline(Readable.from(archive), createGzip(), output);
    await Promise.all([written, fill(archive, snapshot, backup).catch((error) => archive.destroy(error))]);
    await onceReleased(() => rename(unfinished, file));
    await syncFolder(dirname(file));
    return output.bytesWritten;
  } catch (error) {
    if (error instanceof ParlorError || signal.aborted) throw error;
    throw new ParlorError("storage", `The backup could not be written to ${file}: ${messageOf(error)}.`);
  }
}

async function checkTarget({ home, file, signal }: Backup): Promise<void> {
  const folder = await unlessGone(realpath(dirname(file)));
  if (!folder) throw new ParlorError("not-found", `The folder ${dirname(file)} does not exist.`);
  if ((folder + sep).startsWith((await realpath(home.root)) + sep))
    throw new ParlorError(
      "invalid",
      `A backup cannot be kept inside the home that it holds. Name a file outside ${home.root}.`,
    );
  const existing = await unlessGone(stat(file));
  if (!existing || (existing.isFile() && (existing.size === 0 || (await isBackup(file, signal).catch(() => false)))))
    return;
  throw new ParlorError("refused", `${file} exists and is not a Parlor backup, so it was left alone. Name a new file.`);
}

async function isBackup(file: string, signal: AbortSignal): Promise<boolean> {
  for await (const first of membersOf(file, signal)) return (await readManifest(first)) !== undefined;
  return false;
}

async function fill(archive: Pack, snapshot: string, { home, withKeys, signal }: Backup): Promise<void> {
  const nameOf = (path: string) => relative(home.root, path).replaceAll(sep, "/");
  const manifest: Manifest = {
    format: FORMAT,
    madeAt: new Date().toISOString(),
    keys: withKeys,
    home: realOrSame(home.root),
  };
  archive.entry({ name: MANIFEST_NAME }, JSON.stringify(manifest));
  await addFile(archive, nameOf(home.database), await realpath(snapshot), signal);
  for await (const { path, type } of homeFiles(home, withKeys)) {
    signal.throwIfAborted();
    const name = nameOf(path);
    const linkname = type === "symlink" ? await unlessGone(readlink(path)) : undefined;
    if (type === "file") await addFile(archive, name, withTopResolved(home, name), signal);
    else if (type === "directory" || linkname) archive.entry({ name, type, linkname });
  }
  archive.finalize();
}

/** Only a link at the top of the home is the user's own. */
function withTopResolved(home: Home, name: string): string {
  const [top = "", ...below] = name.split("/");
  return join(realOrSame(join(home.root, top)), ...below);
}

/** Undefined if it has gone since it was listed, or if a link has taken the place of any part of its real path. */
function openListed(path: string): number | undefined {
  try {
    return openVerified(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (error instanceof ParlorError || ["ENOENT", "ELOOP"].includes(codeOf(error))) return undefined;
    throw error;
  }
}

/** A file that grows meanwhile is kept as far as it had come. */
async function addFile(archive: Pack, name: string, path: string, signal: AbortSignal): Promise<void> {
  const fd = openListed(path);
  if (fd === undefined) return;
  const { size, mode, mtime } = fstatSync(fd);
  if (size === 0) {
    closeSync(fd);
    return void archive.entry({ name, mode, mtime }, "");
  }
  const member = archive.entry({ name, size, mode, mtime }) as unknown as NodeJS.WritableStream;
  await pipeline(createReadStream(path, { fd, end: size - 1, signal }), member);
}
