import { hash } from "node:crypto";
import { existsSync, renameSync, statSync, utimesSync } from "node:fs";
import { glob, mkdir, readFile, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { writeAtomically } from "./write-atomically.ts";

/** How long a blob that no row names is spared: time for the commit that follows a `put`, however slow. */
const GRACE_MS = 60 * 60_000;

export type Blobs = ReturnType<typeof openBlobs>;

/** Large content, named by its SHA-256. Put a blob before committing the row that names it (see `namesBlobs`). */
export function openBlobs(folder: string) {
  const pathOf = (blob: string) => join(folder, blob.slice(0, 2), blob);
  return {
    async put(content: Uint8Array): Promise<string> {
      const blob = hash("sha256", content);
      const path = pathOf(blob);
      if (existsSync(path)) {
        utimesSync(path, new Date(), new Date());
        return blob;
      }
      await mkdir(dirname(path), { recursive: true });
      await writeAtomically(path, content);
      return blob;
    },

    read: (blob: string): Promise<Buffer> => readFile(pathOf(blob)),

    /** Deletes the blobs that nothing names, and what a crash left half written. */
    async collect(isNamed: (blob: string) => boolean, signal: AbortSignal): Promise<void> {
      for await (const name of glob("*/{*,.*}", { cwd: folder })) {
        if (signal.aborted) return;
        const path = join(folder, name);
        const found = isNamed(basename(name)) ? undefined : statSync(path, { throwIfNoEntry: false });
        if (!found || Date.now() - found.mtimeMs < GRACE_MS) continue;
        // Moved aside in the tick that judged it, so that no `put` counts on a blob which is going.
        renameSync(path, `${path}.gone`);
        await rm(`${path}.gone`, { force: true });
      }
    },
  };
}
