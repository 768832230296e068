import { ParlorError } from "../contract/errors.ts";
import { within } from "../deadline.ts";
import type { Launcher } from "./launcher.ts";
import type { ProcessGroup } from "./process-table.ts";

/** Each is up to five small processes, and saves one busy agent a fork of the host and a sandbox for every command. */
const MAX_SPARES = 8;
/** Outlasts most replies. After it, the next command pays some tens of milliseconds for a new launcher. */
const SPARE_IDLE_MS = 120_000;
/** A spare has had its shell ready since its last command, unless that command froze it. */
const SPARE_ANSWER_MS = 2000;
/** A sandbox fails to start if a file that it mounts goes away in that instant. */
const MAX_STARTS = 2;

/** The launcher that a command needs. */
export interface Wanted {
  /** A launcher serves only one owner, since a command could take it over and listen to the next. */
  owner: string;
  /** An owner's launchers with another identity are out of date. */
  identity: string;
  start(): Promise<Launcher>;
}

export interface Lease {
  launcher: Launcher;
  group: ProcessGroup;
  /** Keeps the launcher for a later command. */
  giveBack(): Promise<void>;
}

/** Launchers between commands. */
export function keepSpares() {
  const spares = new Map<Launcher, { wanted: Wanted; expiry: NodeJS.Timeout }>();

  function remove(launcher: Launcher): Launcher {
    clearTimeout(spares.get(launcher)?.expiry);
    spares.delete(launcher);
    return launcher;
  }

  function lease(launcher: Launcher, group: ProcessGroup, wanted: Wanted): Lease {
    const giveBack = async () => {
      if (!(await launcher.renew())) return launcher.close();
      const [oldest] = spares.keys();
      if (oldest && spares.size >= MAX_SPARES) void remove(oldest).close();
      spares.set(launcher, { wanted, expiry: setTimeout(() => remove(launcher).close(), SPARE_IDLE_MS).unref() });
    };
    return { launcher, group, giveBack };
  }

  return {
    async take(describe: () => Wanted): Promise<Lease> {
      let wanted = describe();
      for (const [launcher, spare] of spares) {
        if (spare.wanted.owner !== wanted.owner) continue;
        remove(launcher);
        const group = spare.wanted.identity === wanted.identity && (await within(SPARE_ANSWER_MS, launcher.waiting()));
        if (group) return lease(launcher, group, wanted);
        void launcher.close();
      }
      for (let starts = 1; ; starts++, wanted = describe()) {
        const launcher = await wanted
          .start()
          .catch((error) => (starts < MAX_STARTS ? undefined : Promise.reject(error)));
        if (!launcher) continue;
        const group = await launcher.waiting();
        if (group) return lease(launcher, group, wanted);
        await launcher.close();
        if (starts < MAX_STARTS) continue;
        const cause = launcher.complaint() || "it exited before it was given the command";
        throw new ParlorError("refused", `bash could not start (${cause}). Nothing was run; try again.`);
      }
    },
    async close(): Promise<void> {
      await Promise.all([...spares.keys()].map((launcher) => remove(launcher).close()));
    },
  };
}
