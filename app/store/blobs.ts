import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeAtomically } from "./write-atomically.ts";

export type Blobs = ReturnType<typeof openBlobs>;

/** Large content, named by its SHA-256. Put a blob before committing the row that names it. */
export function openBlobs(folder: string) {
  const pathOf = (blob: string) => join(folder, blob.slice(0, 2), blob);
  return {
    async put(content: Uint8Array): Promise<string> {
      const blob = hash("sha256", content);
      const path = pathOf(blob);
      if (existsSync(path)) return blob;
      await mkdir(dirname(path), { recursive: true });
      await writeAtomically(path, content);
      return blob;
    },
    read: (blob: string): Promise<Buffer> => readFile(pathOf(blob)),
  };
}
