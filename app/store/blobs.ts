import { createHash, hash, randomBytes } from "node:crypto";
import { existsSync, renameSync, statSync, utimesSync } from "node:fs";
import { type FileHandle, glob, mkdir, open, readFile, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { HOUR_MS } from "../contract/durations.ts";
import { onceReleased } from "./once-released.ts";
import { asStorageError } from "./storage-error.ts";
import type { Store } from "./store.ts";
import { syncFolder, writeAtomically } from "./write-atomically.ts";

/** How long a blob that no row names is spared: time for the commit that follows a `put`, however slow. */
const GRACE_MS = HOUR_MS;
/** The same for one that has just lost its last name, and whose room is wanted: time for a search of it to end. */
const RELEASED_GRACE_MS = 2 * 60_000;
/** Written in whole blocks of this size, a file is cached in large pages, and ripgrep then reads it twice as fast. */
const BLOCK_BYTES = 2 * 1024 ** 2;
/** A commit's flush can wait for all that is unflushed on the disk, and the whole host waits with it. */
const BLOCKS_PER_FLUSH = (8 * 2 ** 20) / BLOCK_BYTES;
/** Where a blob is while its hash is not yet known. */
const INCOMING = "incoming";

export type Blobs = ReturnType<typeof openBlobs>;
type IsNamed = (blob: string) => boolean;

export function isBlobNamed({ sql }: Store): IsNamed {
  return (blob) => sql("SELECT 1 FROM blob_uses WHERE blob = ?").get(blob) !== undefined;
}

/** Large content, named by its SHA-256. Put a blob before committing the row that names it (see `namesBlobs`). */
export function openBlobs(folder: string) {
  const pathOf = (blob: string) => join(folder, blob.slice(0, 2), blob);
  const arriving = new Set<string>();

  /** True if it is there already, and then its grace begins anew. */
  function renew(blob: string): boolean {
    if (!existsSync(pathOf(blob))) return false;
    utimesSync(pathOf(blob), new Date(), new Date());
    return true;
  }

  /** False if it was spared. */
  async function removeIfOlder(path: string, graceMs: number): Promise<boolean> {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return true;
    if (graceMs > 0 && Date.now() - found.mtimeMs < graceMs) return false;
    // Moved aside in the tick that judged it, so that no `put` counts on a blob which is going.
    renameSync(path, `${path}.gone`);
    await rm(`${path}.gone`, { force: true });
    return true;
  }

  return {
    /** For reading only. */
    pathOf,

    async put(content: Uint8Array): Promise<string> {
      const blob = hash("sha256", content);
      if (renew(blob)) return blob;
      await mkdir(dirname(pathOf(blob)), { recursive: true });
      await writeAtomically(pathOf(blob), content);
      return blob;
    },

    /** As `put`, for content that comes in pieces. Always dispose of it: that removes what was not finished. */
    create() {
      const temporary = join(folder, INCOMING, randomBytes(8).toString("hex"));
      const digest = createHash("sha256");
      const block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
      let filled = 0;
      let blocks = 0;
      let written: Promise<FileHandle> | undefined;
      let file: FileHandle | undefined;

      async function begin(): Promise<FileHandle> {
        arriving.add(temporary);
        await mkdir(dirname(temporary), { recursive: true });
        file = await open(temporary, "wx", 0o600);
        return file;
      }

      /** Steps run in the order given, and once one has failed so do the rest. */
      async function inTurn(step: (file: FileHandle) => Promise<void>): Promise<void> {
        written = (written ?? begin()).then((file) => step(file).then(() => file));
        await written.catch((error) => Promise.reject(asStorageError(error)));
      }

      return {
        write(bytes: Uint8Array): Promise<void> {
          digest.update(bytes);
          return inTurn(async (file) => {
            for (let rest = bytes; rest.length > 0; ) {
              const part = rest.subarray(0, BLOCK_BYTES - filled);
              block.set(part, filled);
              rest = rest.subarray(part.length);
              filled = (filled + part.length) % BLOCK_BYTES;
              if (filled > 0) continue;
              await file.writeFile(block);
              if (++blocks % BLOCKS_PER_FLUSH === 0) await file.datasync();
            }
          });
        },

        async finish(): Promise<string> {
          const blob = digest.digest("hex");
          await inTurn(async (file) => {
            if (renew(blob)) return;
            await file.writeFile(block.subarray(0, filled));
            await file.sync();
            await mkdir(dirname(pathOf(blob)), { recursive: true });
            await onceReleased(() => rename(temporary, pathOf(blob)));
            await syncFolder(dirname(pathOf(blob)));
          });
          return blob;
        },

        async [Symbol.asyncDispose]() {
          const last = written;
          written = Promise.reject(new Error("The blob was given up."));
          await Promise.allSettled([last, written]);
          await file?.close();
          if (file) await rm(temporary, { force: true });
          arriving.delete(temporary);
        },
      };
    },

    read: (blob: string): Promise<Buffer> => readFile(pathOf(blob)),

    /** Deletes a blob unless something names it. False if it is too new to tell. */
    discard: async (blob: string, isNamed: IsNamed) => isNamed(blob) || removeIfOlder(pathOf(blob), RELEASED_GRACE_MS),

    /** Deletes the blobs that nothing names, and what a crash left half written. */
    async collect(isNamed: IsNamed, signal: AbortSignal): Promise<void> {
      for await (const name of glob("*/{*,.*}", { cwd: folder })) {
        if (signal.aborted) return;
        const path = join(folder, name);
        if (arriving.has(path) || isNamed(basename(name))) continue;
        await removeIfOlder(path, dirname(name) === INCOMING ? 0 : GRACE_MS);
      }
    },
  };
}
