import { mkdir, readFile, rename } from "node:fs/promises";
import { dirname } from "node:path";
import * as z from "zod";
import type { KeyCipher } from "../abilities.ts";
import { ParlorError } from "../contract/errors.ts";
import { asStorageError } from "../store/storage-error.ts";
import { writeAtomically } from "../store/write-atomically.ts";
import { codeOf } from "../system-errors.ts";

const recordSchema = z.union([
  z.object({ baseUrl: z.string(), sealed: z.base64() }),
  z.object({ baseUrl: z.string(), plain: z.string() }),
]);
type KeyRecord = z.output<typeof recordSchema>;

export interface SavedKey {
  /** The only address that it may be sent to. */
  baseUrl: string;
  /** Undefined when it could not be decrypted. */
  key: string | undefined;
}

export type Keys = Awaited<ReturnType<typeof openKeys>>;

const BY_FILE_MODE = "saved unencrypted, in a file that only your account can read.";

/** Whether this can go in a header. Whatever cannot is a slip in pasting. */
export function isWellFormedKey(key: string): boolean {
  return /^[\x21-\x7e]+$/.test(key);
}

async function readRecords(path: string): Promise<Record<string, KeyRecord> | "damaged"> {
  try {
    return z.record(z.string(), recordSchema).parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch (error) {
    return codeOf(error) === "ENOENT" ? {} : "damaged";
  }
}

/** The saved keys, by provider. What cannot be read is kept as it is, and never stops Parlor from starting. */
export async function openKeys(path: string, cipher: KeyCipher | undefined) {
  async function unlock(record: KeyRecord): Promise<string | undefined> {
    if ("plain" in record) return record.plain;
    return cipher?.decrypt(Buffer.from(record.sealed, "base64")).catch(() => undefined);
  }

  async function lock(baseUrl: string, key: string): Promise<KeyRecord> {
    if (!cipher) return { baseUrl, plain: key };
    try {
      return { baseUrl, sealed: (await cipher.encrypt(key)).toString("base64") };
    } catch {
      throw new ParlorError(
        "refused",
        "The key was not saved: the system's keychain would not encrypt it. Unlock it first.",
      );
    }
  }

  const found = await readRecords(path);
  let isDamaged = found === "damaged";
  let entries = new Map<string, SavedKey & { record: KeyRecord }>();
  for (const [id, record] of Object.entries(found === "damaged" ? {} : found))
    entries.set(id, { baseUrl: record.baseUrl, key: await unlock(record), record });

  async function write(next: typeof entries): Promise<void> {
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      if (isDamaged) await rename(path, `${path}.damaged-${Date.now()}`);
    } catch (error) {
      // The user may have deleted the damaged file already.
      if (codeOf(error) !== "ENOENT") throw asStorageError(error);
    }
    isDamaged = false;
    const records = Object.fromEntries([...next].map(([id, { record }]) => [id, record]));
    await writeAtomically(path, `${JSON.stringify(records, null, 2)}\n`);
    entries = next;
  }

  return {
    get: (id: string): SavedKey | undefined => entries.get(id),
    all: (): string[] => [...entries.values()].flatMap(({ key }) => key ?? []),

    /** Changes must not overlap. */
    async set(id: string, baseUrl: string, key: string): Promise<void> {
      await write(new Map(entries).set(id, { baseUrl, key, record: await lock(baseUrl, key) }));
    },

    async remove(id: string): Promise<void> {
      const next = new Map(entries);
      if (next.delete(id)) await write(next);
    },

    description(): string {
      if (!cipher) return `Keys are ${BY_FILE_MODE}`;
      const hasPlain = [...entries.values()].some(({ record }) => "plain" in record);
      return hasPlain
        ? `${cipher.description} Keys entered under parlor serve are ${BY_FILE_MODE}`
        : cipher.description;
    },

    problem: (): string | undefined =>
      isDamaged
        ? `The saved keys in ${path} cannot be read. Enter them again in Settings; that file will be kept beside the new one.`
        : undefined,
  };
}
