import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Home } from "../../app/home.ts";
import { newToken } from "../../app/sockets/token.ts";
import { writeAtomically } from "../../app/store/write-atomically.ts";

/** Kept across restarts, so that an open window finds the next host by itself. */
export interface Access {
  token: string;
  /** 0 until a host has listened. */
  port: number;
}

const accessPath = (home: Home) => join(home.private, "serve.json");

/** A missing or damaged file gives a new token, never a weak one. */
export async function recallAccess(home: Home): Promise<Access> {
  const kept: Partial<Access> | null = await readFile(accessPath(home), "utf8")
    .then(JSON.parse)
    .catch(() => null);
  const token = newToken();
  return kept?.token?.length === token.length ? { token: kept.token, port: kept.port ?? 0 } : { token, port: 0 };
}

export function keepAccess(home: Home, access: Access): Promise<void> {
  return writeAtomically(accessPath(home), JSON.stringify(access));
}
