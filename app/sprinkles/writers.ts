import { join } from "node:path";
import type { Core } from "../engine/core.ts";
import { type Authority, couldWrite } from "../licks/authority.ts";
import type { Suspect } from "../licks/suspects.ts";
import type { AgentRow } from "../store/agents.ts";
import { hashOf } from "../tools/seen-files.ts";
import { changedAtMs, type Listing, readStamped } from "./folder.ts";
import type { SprinkleRow } from "./sprinkle-rows.ts";

/** Some file systems keep times only to the second. */
const COARSEST_STAMP_MS = 1000;

/** What agents have done since the sprinkles were last listed. */
export interface Doings {
  /** What file tools wrote, or are writing, by path. */
  writes: Map<string, { agent: string; hash: string }>;
  /** When each agent's last command ended, by the clock that stamps files. */
  commandsEndedAtMs: Map<string, number>;
  atWork: Suspect[];
}

interface Change {
  folder: string;
  before: SprinkleRow["files"];
  now: Listing;
}

/** Whether a file that is seen only now was written before the last look. */
export function hasOldNews({ before, now }: Change, lookedAtMs: number): boolean {
  const isOld = (stamp: string) => changedAtMs(stamp) < lookedAtMs - COARSEST_STAMP_MS;
  return Object.entries(now.files).some(([file, stamp]) => before[file] !== stamp && isOld(stamp));
}

/**
 * Every agent that may have made a change. A file that holds exactly what a file tool wrote is that agent's alone.
 * Any other change is laid to all whose commands could have made it, and if there were none it is the user's.
 */
export function writersOf(core: Core, authority: Authority, doings: Doings, change: Change): AgentRow[] {
  const { folder, before, now } = change;
  const known = new Set<string>();
  const unexplained: { path: string; atMs: number }[] = Object.keys(before)
    .filter((file) => !Object.hasOwn(now.files, file))
    .map((file) => ({ path: join(folder, file), atMs: now.renamedAtMs }));

  for (const [file, stamp] of Object.entries(now.files)) {
    if (before[file] === stamp) continue;
    const path = join(folder, file);
    const write = doings.writes.get(path);
    const content = write && readStamped(path, stamp);
    if (write && content && hashOf(content) === write.hash) known.add(write.agent);
    else unexplained.push({ path, atMs: changedAtMs(stamp) });
  }

  const working = doings.atWork.filter(({ path }) => path === undefined).map(({ agent }) => agent);
  const suspected = unexplained.flatMap(({ path, atMs }) => {
    const since = [...doings.commandsEndedAtMs].filter(([, endedAtMs]) => endedAtMs >= atMs).map(([agent]) => agent);
    const able = [...working, ...since].filter((id) => {
      const agent = core.agents.get(id);
      return agent && couldWrite(authority, agent, path);
    });
    const writing = doings.atWork.filter((suspect) => suspect.path === path).map(({ agent }) => agent);
    return [...able, ...writing, doings.writes.get(path)?.agent ?? []].flat();
  });
  return [...new Set([...known, ...suspected])].flatMap((id) => core.agents.get(id) ?? []);
}
