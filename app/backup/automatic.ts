import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { rename, rm, statfs } from "node:fs/promises";
import { promisify } from "node:util";
import { DAY_MS, HOUR_MS } from "../contract/durations.ts";
import type { Core } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { onceReleased } from "../store/once-released.ts";
import { DAMAGED } from "../store/storage-error.ts";
import { syncFile } from "../store/write-atomically.ts";
import { entryBeside } from "../workers.ts";
import { EXIT_DAMAGED } from "./snapshot.ts";

const PROGRAM = entryBeside(import.meta.filename, "snapshot-process");
/** Keeps it out of the way of start-up, and of the turn that called for it. */
const SOONEST_MS = 60_000;
const LATEST_MS = DAY_MS;
/** A database is copied every hour up to this size, and less often in proportion above it. */
const HOURLY_BYTES = 100 * 2 ** 20;

/** Keeps a recent copy of the database beside it, for `parlor recover`. While nothing happens it does nothing. */
export function backUpAutomatically(core: Pick<Core, "clock" | "events" | "problems" | "log">, home: Home) {
  const closing = new AbortController();
  const unfinished = `${home.automaticBackup}.unfinished`;
  const last = statSync(home.automaticBackup, { throwIfNoEntry: false });
  let dueAt = last ? last.mtimeMs + intervalFor(last.size) : 0;
  let cancel: (() => void) | undefined;
  let copying = Promise.resolve();

  async function copy(): Promise<void> {
    const { size } = statSync(home.database);
    dueAt = core.clock.now() + intervalFor(size);
    const { bavail, bsize } = await statfs(home.private);
    // The copy must never be what fills the disk.
    if (bavail * bsize < 2 * size) throw new Error("The disk has too little room.");
    await rm(unfinished, { force: true });
    const env = { ELECTRON_RUN_AS_NODE: "1" };
    await promisify(execFile)(process.execPath, [PROGRAM, home.database, unfinished], { env, signal: closing.signal });
    await syncFile(unfinished);
    await onceReleased(() => rename(unfinished, home.automaticBackup));
  }

  function onFailure(error: unknown): Promise<void> {
    if (Object(error).code === EXIT_DAMAGED) core.problems.set("damage", DAMAGED);
    if (!closing.signal.aborted) core.log("The automatic backup failed.", error);
    return rm(unfinished, { force: true }).catch(() => {});
  }

  const stopListening = core.events.onHost(() => {
    cancel ??= core.clock.after(Math.min(LATEST_MS, Math.max(SOONEST_MS, dueAt - core.clock.now())), () => {
      cancel = undefined;
      copying = copying.then(copy).catch(onFailure);
    });
  });

  return {
    /** Resolves when no copy is being made. */
    idle: () => copying,
    close(): Promise<void> {
      stopListening();
      cancel?.();
      closing.abort();
      return copying;
    },
  };
}

function intervalFor(bytes: number): number {
  return HOUR_MS * Math.max(1, bytes / HOURLY_BYTES);
}
