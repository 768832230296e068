import { lstatSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { firstFew } from "../contract/wording.ts";
import type { Home } from "../home.ts";
import { attempt } from "../system-errors.ts";
import { holdFolder } from "../tools/verified-open.ts";
import { landmarkWalker, MAX_FOLDERS_WALKED } from "./landmarks.ts";
import { isInside, realOrSame } from "./paths.ts";
import { findRunsLater, type RunsLater } from "./runs-later.ts";
import { whileUnchanged } from "./while-unchanged.ts";

/** Up to here a sweep takes about a millisecond, and calls wait for it. A larger folder is swept behind their backs. */
export const MAX_FOLDERS_AWAITED = 200;
/** Sweeps behind calls' backs pause this many times their own length, so they take a twentieth of a core at most. */
const REST_FACTOR = 20;
const MAX_REST_MS = 10_000;
/** Each costs a sandbox four mounts, and each sweep a few reads. */
const MAX_REPOSITORIES = 200;
const MAX_PATHS_NAMED = 5;

/** Shows a sentence in an agent's chat. It never fails. */
export type Notify = (agent: string, text: string) => Promise<void>;

export type Survey = ReturnType<typeof openSurvey>;

/**
 * Keeps track of what runs later in one writable folder. A sandbox can only protect what exists, so whatever
 * appears while an agent is at work there is reported to its user, and guarded from then on.
 */
export function openSurvey(root: string, home: Home, notify: Notify) {
  const walk = landmarkWalker(root, realOrSame(home.root));
  const keep = whileUnchanged<RunsLater>();
  const closing = new AbortController();
  /** Calls under way, and those that ended since the last sweep began. */
  const visits = new Set<{ agent: string; ended: boolean }>();
  let last: (RunsLater & { small: boolean; whole: boolean; mainRepositories: string[]; restMs: number }) | undefined;
  let guarded: string[] = [];
  let running: Promise<void> = Promise.resolve();
  let queued: Promise<void> | undefined;

  async function sweep() {
    const startedAt = performance.now();
    const over = [...visits].filter(({ ended }) => ended);
    const { folders, wholeFolders, repositories: all } = await walk();
    const repositories = all.slice(0, MAX_REPOSITORIES);
    const landmarks = { repositories, wholeFolders: wholeFolders.slice(0, MAX_REPOSITORIES) };
    const found = keep(JSON.stringify(landmarks), (look) => findRunsLater(root, landmarks, home, look));
    const before = last;
    last = {
      ...found,
      small: folders <= MAX_FOLDERS_AWAITED,
      whole: folders < MAX_FOLDERS_WALKED && Math.max(all.length, wholeFolders.length) <= MAX_REPOSITORIES,
      mainRepositories: repositories.filter(
        (path) => basename(path) === ".git" && (before?.mainRepositories.includes(path) || !isRedirected(path)),
      ),
      restMs: Math.min(REST_FACTOR * (performance.now() - startedAt), MAX_REST_MS),
    };
    guarded = [...found.guarded].filter((path) => isInside(root, path));

    const agents = new Set([...visits].map(({ agent }) => agent));
    for (const visit of over) visits.delete(visit);
    if (!before) return;
    const appeared = [...found.armed].filter(([path, state]) => before.armed.get(path) !== state);
    for (const agent of agents) {
      if (appeared.length > 0) await notify(agent, noticeOf(appeared.map(([path]) => path)));
      if (before.whole && !last.whole)
        await notify(agent, `${root} has grown too large to be checked whole for new git hooks.`);
    }
  }

  /** Resolves after a sweep that begins later than now. Requests share one while it has not begun. */
  function sweepSoon(): Promise<void> {
    queued ??= running.then(async () => {
      if (last && !last.small) await delay(last.restMs, null, { signal: closing.signal, ref: false }).catch(() => {});
      queued = undefined;
      await sweep();
    });
    running = queued;
    return queued;
  }

  /** Git follows `commondir` to another config and other hooks. It never puts one in a `.git` folder itself. */
  async function removeRedirections(agent: string): Promise<string[]> {
    const said: string[] = [];
    for (const repository of last?.mainRepositories.filter(isRedirected) ?? []) {
      attempt(() => {
        using folder = holdFolder(repository);
        unlinkSync(folder.at("commondir"));
      });
      const outcome = isRedirected(repository) ? "Remove it before you run git there." : "Parlor removed it.";
      said.push(`A command made ${join(repository, "commondir")}, which points git at other hooks. ${outcome}`);
    }
    for (const sentence of said) await notify(agent, sentence);
    return said;
  }

  return {
    /** Real paths inside the folder that must stay read-only. */
    async guarded(): Promise<string[]> {
      if (!last || last.small) await sweepSoon();
      return guarded;
    },

    /** An agent is about to change things. Call what this returns when it is done: that says what was undone. */
    visit(agent: string): () => Promise<string[]> {
      const visit = { agent, ended: false };
      visits.add(visit);
      return async () => {
        const undone = await removeRedirections(agent);
        visit.ended = true;
        const swept = sweepSoon();
        if (last?.small) await swept;
        return undone;
      };
    },

    isIdle: () => visits.size === 0,

    /** Does at once a sweep that is still due. */
    close(): Promise<void> {
      closing.abort();
      return running;
    },
  };
}

function isRedirected(repository: string): boolean {
  return !!attempt(() => lstatSync(join(repository, "commondir"), { throwIfNoEntry: false }));
}

function noticeOf(paths: string[]): string {
  const named = firstFew(paths, MAX_PATHS_NAMED);
  return `New or changed while this agent worked, and able to run later outside the fence: ${named}. Look before you run git, a shell or an agent there.`;
}
