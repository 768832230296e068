import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../home.ts";

/** How the commands reach the running host. It outlives a killed host, so only connecting tells whether one runs. */
export interface HostRecord {
  /** A Unix socket or a named pipe. */
  socket: string;
  /** A connection's first line. */
  token: string;
}

export function hostRecordPath(home: Home): string {
  return join(home.private, "host.json");
}

export function readHostRecord(home: Home): HostRecord | null {
  try {
    return JSON.parse(readFileSync(hostRecordPath(home), "utf8"));
  } catch {
    return null;
  }
}
