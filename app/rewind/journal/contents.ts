import { hash, randomBytes, subtle } from "node:crypto";
import { closeSync, constants, openSync, read, readSync } from "node:fs";
import { mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { ParlorError } from "../../contract/errors.ts";
import type { Store } from "../../store/store.ts";
import { syncFolder } from "../../store/write-atomically.ts";

/** Up to this size, reading and hashing on the spot is quicker than a trip to the thread pool. */
export const SMALL_BYTES = 256 * 1024;
/** Larger packs mean fewer files, and more to copy when one is mostly dead. */
const PACK_BYTES = 32 * 1024 ** 2;

export interface Placed {
  hash: string;
  pack: string;
  offset: number;
  size: number;
}

export type Contents = ReturnType<typeof openContents>;
export type Batch = ReturnType<Contents["batch"]>;

export function hashOf(content: Buffer): string | Promise<string> {
  if (content.length <= SMALL_BYTES) return hash("sha256", content, "base64url");
  return subtle.digest("SHA-256", content as Buffer<ArrayBuffer>).then((sum) => Buffer.from(sum).toString("base64url"));
}

/**
 * The contents of files, by hash. They are appended to packs, so that thousands share one flush to disk,
 * and are kept apart from the conversations' blobs, which collection therefore cannot touch.
 */
export function openContents({ sql }: Store, folder: string) {
  /** Each open batch's hashes and packs, and a collection's record of all that were used while it ran. */
  const holds = new Set<Set<string>>();
  const witnesses = new Set<Set<string>>();
  let newest: { pack: string; size: number } | undefined;
  let appendedBytes = 0;

  const find = (hash: string) => sql<Placed>("SELECT * FROM journal_contents WHERE hash = ?").get(hash);

  async function append(contents: Map<string, Buffer>, hold: (pack: string) => void): Promise<Placed[]> {
    if (!newest || newest.size >= PACK_BYTES) newest = { pack: randomBytes(6).toString("hex"), size: 0 };
    const { pack, size: start } = newest;
    let end = start;
    const placed = [...contents].map(([hash, { length: size }]) => {
      end += size;
      return { hash, pack, offset: end - size, size };
    });
    newest.size = end;
    appendedBytes += end - start;
    hold(pack);

    await mkdir(folder, { recursive: true });
    await using file = await open(join(folder, pack), constants.O_WRONLY | constants.O_CREAT, 0o600);
    const { bytesWritten } = await file.writev([...contents.values()], start);
    // Node goes on after a short write, but keeps quiet about an error that follows one.
    if (bytesWritten < end - start) throw Object.assign(new Error("The disk is full."), { code: "ENOSPC" });
    await Promise.all([file.datasync(), start === 0 && syncFolder(folder)]);
    return placed;
  }

  async function readPlaced({ pack, offset, size }: Placed): Promise<Buffer> {
    const fd = openSync(join(folder, pack), "r");
    const content = Buffer.allocUnsafe(size);
    try {
      if (size <= SMALL_BYTES) readSync(fd, content, 0, size, offset);
      else await promisify(read)(fd, content, 0, size, offset);
      return content;
    } finally {
      closeSync(fd);
    }
  }

  /** Contents on their way in. Collection spares them until the batch is disposed of. */
  function batch() {
    const held = new Set<string>();
    let fresh = new Map<string, Buffer>();
    let bytes = 0;
    holds.add(held);

    function hold(name: string) {
      held.add(name);
      for (const witness of witnesses) witness.add(name);
    }

    function take(hash: string, content: Buffer) {
      fresh.set(hash, content);
      bytes += content.length;
    }

    return {
      pendingBytes: () => bytes,

      async add(content: Buffer): Promise<string> {
        const hash = await hashOf(content);
        if (!held.has(hash)) take(hash, content);
        hold(hash);
        return hash;
      },

      /**
       * Puts on disk what was added and is not stored yet, or with `again` all of it. The function that it returns
       * joins the transaction that names them.
       */
      async seal(again = false): Promise<() => void> {
        const sealed = fresh;
        const stored = sql<Placed>("SELECT hash FROM journal_contents WHERE hash IN (SELECT value FROM json_each(?))");
        for (const { hash } of again ? [] : stored.all(JSON.stringify([...sealed.keys()]))) sealed.delete(hash);
        fresh = new Map();
        bytes = 0;
        const placed = sealed.size > 0 ? await append(sealed, hold) : [];
        return () => {
          const insert = sql("REPLACE INTO journal_contents VALUES (?, ?, ?, ?)");
          for (const { hash, pack, offset, size } of placed) insert.run(hash, pack, offset, size);
        };
      },

      [Symbol.dispose]: () => void holds.delete(held),
    };
  }

  return {
    batch,
    has: (hash: string) => find(hash) !== undefined,
    appendedBytes: () => appendedBytes,

    /** Checked against its hash, so that a damaged journal never damages a file. */
    async read(hash: string): Promise<Buffer> {
      const placed = find(hash);
      const content = placed && (await readPlaced(placed).catch(() => undefined));
      if (content && (await hashOf(content)) === hash) return content;
      throw new ParlorError("not-found", "Its content is no longer in the journal.");
    },

    /** For a collection: every hash and pack that is in use now, or comes into use before it is disposed of. */
    witness() {
      const used = new Set([...holds].flatMap((held) => [...held]));
      witnesses.add(used);
      newest = undefined;
      return { used, [Symbol.dispose]: () => void witnesses.delete(used) };
    },

    async packs(): Promise<{ pack: string; bytes: number }[]> {
      const sizeOf = async (pack: string) => (await stat(join(folder, pack)).catch(() => undefined))?.size ?? 0;
      const packs = await readdir(folder).catch(() => []);
      return Promise.all(packs.map(async (pack) => ({ pack, bytes: await sizeOf(pack) })));
    },

    removePack: (pack: string) => rm(join(folder, pack), { force: true }),
  };
}
