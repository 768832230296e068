import { ParlorError } from "../contract/errors.ts";
import type { Environment } from "../home.ts";
import { type Launcher, startLauncher } from "./launcher.ts";
import type { ProcessGroup } from "./process-table.ts";

/** Each is three small processes, and saves one busy agent a fork of the host for every command. */
const MAX_SPARES = 4;
/** Outlasts most replies. After it, the next command pays a few milliseconds for a new launcher. */
const SPARE_IDLE_MS = 120_000;

export interface Lease {
  launcher: Launcher;
  group: ProcessGroup;
  /** Keeps the launcher for a later command. */
  giveBack(): Promise<void>;
}

/** Launchers between commands. One is reused only for the very environment that it was started with. */
export function keepSpares() {
  const spares = new Map<Launcher, { env: Environment; expiry: NodeJS.Timeout }>();

  function remove(launcher: Launcher): Launcher {
    clearTimeout(spares.get(launcher)?.expiry);
    spares.delete(launcher);
    return launcher;
  }

  async function lease(launcher: Launcher, env: Environment): Promise<Lease | undefined> {
    const group = await launcher.waiting();
    if (!group) return void launcher.close();
    const giveBack = async () => {
      await launcher.renew();
      const [oldest] = spares.keys();
      if (oldest && spares.size >= MAX_SPARES) void remove(oldest).close();
      spares.set(launcher, { env, expiry: setTimeout(() => remove(launcher).close(), SPARE_IDLE_MS).unref() });
    };
    return { launcher, group, giveBack };
  }

  return {
    async take(env: Environment): Promise<Lease> {
      for (const [launcher, spare] of spares) {
        const leased = spare.env === env && (await lease(remove(launcher), env));
        if (leased) return leased;
      }
      const leased = await lease(startLauncher(env), env);
      if (leased) return leased;
      throw new ParlorError("refused", "bash exited before it was given the command. Try again.");
    },
    async close(): Promise<void> {
      await Promise.all([...spares.keys()].map((launcher) => remove(launcher).close()));
    },
  };
}
