import { statfsSync } from "node:fs";
import { dirname } from "node:path";
import { HOUR_MS } from "../../contract/durations.ts";
import { messageOf } from "../../contract/errors.ts";
import { unlessAborted } from "../../deadline.ts";
import type { Core } from "../../engine/core.ts";
import type { Home } from "../../home.ts";
import { realOrSame } from "../../policy/paths.ts";
import { isWithin, overlap, readable, toBytePath } from "./byte-path.ts";
import { type Command, capture, type Ledger, type Root } from "./capture.ts";
import { changesTable, type Suspect } from "./changes.ts";
import { openContents } from "./contents.ts";
import { fileIndex } from "./file-index.ts";
import { pathLock } from "./path-lock.ts";
import { MAX_FILES, TooManyFiles } from "./survey.ts";
import { TICK_MS } from "./version.ts";
import { hearEverything, watchTree } from "./watch.ts";

/** Counting a huge folder takes a second, which a command should not have to wait at every turn. */
const RECOUNT_AFTER_MS = HOUR_MS;
/** The user may save a file while a long capture runs. It is repeated, so that this is not put down to the command. */
const MAX_CAPTURES_BEFORE = 3;
/** Of the cap, or of a disk that has less free. The rest is for other folders, and for the changes themselves. */
const SHARE_PER_FOLDER = 1 / 4;

export type Journal = ReturnType<typeof openJournal>;

/** Learns what commands do to files, by capturing their folders just before each starts and when it ends. */
export function openJournal(core: Core, home: Home, { isHidden, isMirror }: Pick<Ledger, "isHidden" | "isMirror">) {
  const { store, clock } = core;
  const closing = new AbortController();
  const lock = pathLock();
  const roots = new Map<string, Root>();
  const tooLargeAt = new Map<string, number>();
  const starting = new Set<Command>();
  const ending = new Map<string, Promise<void>>();
  const running = new Map<string, Command>();
  const capBytes = () => core.settings().journal.maxMegabytes * 1024 ** 2;
  const ledger: Ledger = {
    core,
    isHidden,
    isMirror,
    index: fileIndex(store),
    contents: openContents(store, home.journal),
    changes: changesTable(store),
    claims: new Set(),
    roomBytes(heldBytes) {
      const { bavail, bsize } = statfsSync(home.private);
      return Math.min(capBytes(), heldBytes + bavail * bsize) * SHARE_PER_FOLDER;
    },
    closing: closing.signal,
  };
  let userHome: string | undefined;

  function whyUntracked(path: string): string | undefined {
    userHome ??= toBytePath(realOrSame(home.user));
    if (path === dirname(path) || isWithin(path, userHome)) return "it is, or holds, the whole home folder";
    if (clock.now() - (tooLargeAt.get(path) ?? -Infinity) > RECOUNT_AFTER_MS) return undefined;
    return `it holds more than ${MAX_FILES.toLocaleString("en")} files`;
  }

  /** Never throws: what cannot be captured is noted against the commands that it concerns. Hold the lock. */
  async function captureFolder(path: string, about?: Command): Promise<boolean> {
    const commands = [...running.values()].filter((command) => overlap(command.roots, [path]));
    const concerned = about ? [about, ...commands] : commands;
    let failure: unknown;
    if (!whyUntracked(path)) {
      const root = roots.get(path) ?? { path, watch: watchTree(path), bytes: 0 };
      roots.set(path, root);
      try {
        return await capture(ledger, root, commands);
      } catch (error) {
        root.watch.close();
        if (error instanceof TooManyFiles) tooLargeAt.set(path, clock.now());
        else failure = error;
      }
    }
    if (closing.signal.aborted) return false;
    if (failure) core.log(`${readable(path)} could not be captured.`, failure);
    const sentence = failure
      ? `What commands did in ${readable(path)} could not be recorded, so it cannot be restored: ${messageOf(failure)}`
      : `What commands do in ${readable(path)} is not tracked, because ${whyUntracked(path)}.`;
    for (const command of concerned.filter(({ roots }) => failure || roots.includes(path))) {
      command.gaps.set(sentence, failure !== undefined);
      if (failure && command !== about) command.uncertain = true;
      // Without a baseline, every file would look new.
      if (command === about) command.roots = command.roots.filter((root) => root !== path);
    }
    return false;
  }

  async function captureAll(paths: string[], about?: Command): Promise<boolean> {
    let differed = false;
    await hearEverything();
    for (const path of paths) differed = (await captureFolder(path, about)) || differed;
    return differed;
  }

  /** Captures the folders in which a command is under way: all of them, or those that hold one of `paths`. */
  async function catchUp(paths?: string[]) {
    const busy = [...new Set([...starting, ...running.values()].flatMap(({ roots }) => roots))];
    const concerned = busy.filter((root) => !whyUntracked(root) && (!paths || overlap([root], paths)));
    if (concerned.length > 0) await lock.inTurn(concerned, () => captureAll(concerned));
  }

  /** Resolves with what to commit along with the news of its end. */
  async function commandEnded(call: string): Promise<(() => void) | undefined> {
    const command = running.get(call);
    if (!command) return undefined;
    command.endedAt ??= Date.now();
    if (!ending.has(call)) {
      const last = lock.inTurn(command.roots, async () => {
        await captureAll(command.roots);
        running.delete(call);
        ending.delete(call);
      });
      ending.set(call, last);
    }
    await ending.get(call);
    return () => {
      if (closing.signal.aborted) return;
      for (const [sentence, failed] of command.gaps) ledger.changes.noteGap(call, sentence, failed, clock.now());
      store.sql("DELETE FROM journal_commands WHERE call = ?").run(call);
    };
  }

  /** For a command whose end is stored by nobody else. */
  async function finish(call: string): Promise<void> {
    const record = await commandEnded(call);
    if (record) await store.commit(record).catch((error) => core.log("A command's end was not journalled.", error));
  }

  const finishAll = () => Promise.all([...running.keys()].map(finish));

  return {
    ...ledger,
    capBytes,
    lock,
    catchUp,
    commandEnded,
    finish,
    running: () => [...running.values()],
    isOpen: (root: string) => overlap([...roots.keys()], [root]),

    /** Indexes ahead of need. */
    warm: (folders: string[]) => lock.inTurn(folders, () => captureAll(folders)),

    /** Resolves with what to commit before the command runs. */
    commandStarting(suspect: Suspect, folders: string[], signal: AbortSignal): Promise<() => void> {
      const command: Command = { ...suspect, roots: folders, startedAt: 0, uncertain: false, gaps: new Map() };
      const started = lock.inTurn(folders, async () => {
        for (let left = MAX_CAPTURES_BEFORE; left > 0 && !signal.aborted; left--) {
          command.startedAt = Date.now();
          if (!(await captureAll(command.roots, command)) || Date.now() - command.startedAt < TICK_MS) break;
        }
        signal.throwIfAborted();
        running.set(command.call, command);
        return () => {
          const row = JSON.stringify({ ...command, gaps: [...command.gaps] });
          store.sql("REPLACE INTO journal_commands VALUES (?, ?)").run(command.call, row);
        };
      });
      starting.add(command);
      // Stop does not wait for a first index.
      return unlessAborted(signal, started).finally(() => starting.delete(command));
    },

    /** Keeps what Parlor itself does to these paths from being put down to a command that is running. */
    async claim(paths: string[]): Promise<AsyncDisposable> {
      const claimed = new Set(paths);
      await catchUp(paths);
      ledger.claims.add(claimed);
      return { [Symbol.asyncDispose]: () => catchUp(paths).finally(() => ledger.claims.delete(claimed)) };
    },

    /** Stops watching all but these folders and those of running commands, so that an idle host hears nothing. */
    release(needed: string[]) {
      const isNeeded = (path: string) =>
        needed.includes(path) || [...starting, ...running.values()].some(({ roots }) => roots.includes(path));
      for (const path of roots.keys()) {
        if (isNeeded(path)) continue;
        void lock.inTurn([path], async () => {
          roots.get(path)?.watch.close();
          roots.delete(path);
        });
      }
    },

    /** Captures what the commands of a host that died have left. The user may have worked there since. */
    recover() {
      for (const row of store.sql<{ command: string }>("SELECT command FROM journal_commands").all()) {
        const command = JSON.parse(row.command);
        running.set(command.call, { ...command, gaps: new Map(command.gaps), uncertain: true });
      }
      return finishAll();
    },

    /** Call once commands have been ended. */
    async close() {
      await finishAll();
      closing.abort();
      await lock.drained();
      for (const { watch } of roots.values()) watch.close();
    },
  };
}
