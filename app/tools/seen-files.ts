import { hash } from "node:crypto";
import type { BigIntStats } from "node:fs";
import type { Store } from "../store/store.ts";

export type SeenFiles = ReturnType<typeof seenFiles>;

/** The version of each file that an agent last read or wrote: its hash, or for a large file its stamp. */
export function seenFiles({ sql }: Store) {
  return {
    version: (agent: string, path: string) =>
      sql<{ version: string }>("SELECT version FROM seen_files WHERE agent = ? AND path = ?").get(agent, path)?.version,

    /** For a rewind, which takes a change out of the agent's memory as well as out of the file. */
    replace(agent: string, path: string, version: string, by: string): void {
      sql("UPDATE seen_files SET version = ? WHERE agent = ? AND path = ? AND version = ?").run(
        by,
        agent,
        path,
        version,
      );
    },

    remember(agent: string, path: string, version: string): void {
      sql(`INSERT INTO seen_files VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET version = excluded.version WHERE version != excluded.version`).run(
        agent,
        path,
        version,
      );
    },
  };
}

export function hashOf(content: Uint8Array): string {
  return hash("sha256", content);
}

/** Changes whenever the file does, and costs no reading. */
export function stampOf({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${ino}:${size}:${mtimeNs}:${ctimeNs}`;
}
