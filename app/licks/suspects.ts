import { join } from "node:path";
import { isZone } from "../contract/zones.ts";
import type { Core } from "../engine/core.ts";
import type { ChangeIntent } from "../tools/file-changes.ts";
import { type Authority, couldWrite } from "./authority.ts";

/** The file that a call is about to write, if it is a file tool's. */
export function writeOf(intent: unknown): { path: string; hash: string } | undefined {
  const { place, after } = (intent ?? {}) as Partial<ChangeIntent>;
  return place && after ? { path: place.path, hash: after } : undefined;
}

export interface Suspect {
  agent: string;
  /** Absent for a command, which may write anything. */
  path?: string;
}

/**
 * Who is changing files this instant. It is read from rows, so the calls and commands that a dead host left open
 * answer for what changed just before it died.
 */
export function agentsAtWork({ store }: Core, inBackground: string[]): Suspect[] {
  const calls = store.sql<{ agent: string; intent: string }>(
    "SELECT agent, intent FROM calls WHERE intent IS NOT NULL",
  );
  return [
    ...calls.all().map(({ agent, intent }) => ({ agent, path: writeOf(JSON.parse(intent))?.path })),
    ...inBackground.map((agent) => ({ agent })),
  ];
}

/** Those of them that could have changed a file of licks/. */
export function suspectsFor(
  core: Core,
  authority: Authority,
  atWork: Suspect[],
  folder: string,
  file: string,
): string[] {
  const changed = join(folder, file);
  const able = atWork.flatMap(({ agent: id, path }) => {
    // A zone is soon deleted, so its cone answers for what it saves.
    const agent = core.agents.get((isZone(id) && core.agents.get(id)?.cone) || id);
    return agent && (path === undefined ? couldWrite(authority, agent, changed) : path === changed) ? agent.id : [];
  });
  return [...new Set(able)];
}
