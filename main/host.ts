import { flushCompileCache } from "node:module";
import { setFlagsFromString } from "node:v8";
import type { HostAbilities } from "../app/abilities.ts";
import { backUpAutomatically } from "../app/backup/automatic.ts";
import { openParlor, type Parlor } from "../app/parlor.ts";
import { asStorageError } from "../app/store/storage-error.ts";
import { listenLocally } from "./local-socket.ts";

/** Long enough for commands to end. Leaving sooner loses nothing: the next start recovers as from a crash. */
const CLOSE_WITHIN_MS = 10_000;

/** Node saves compiled code only at a clean exit. This saves it for a start after a crash, once the rush is over. */
const SAVE_COMPILED_AFTER_MS = 1000;

export type Host = Pick<Parlor, "home" | "log" | "secrets" | "licks" | "frames" | "connect" | "warmUp" | "close">;

/** What both hosts do: run the engine, and open it to the commands. */
export async function startHost(cwd: string, abilities: HostAbilities): Promise<Host> {
  // A burst of work would double V8's nursery to 32 MB, for good and for no measurable gain in speed.
  setFlagsFromString("--semi-space-growth-factor=1");
  // Likewise it would let garbage pile up to several times what is live.
  setFlagsFromString("--heap-growing-percent=50");
  const parlor = await openParlor({ env: process.env, cwd, abilities }).catch((error: unknown) => {
    // Damage is found by whichever query first meets it.
    throw asStorageError(error);
  });
  process.on("uncaughtExceptionMonitor", (error) => parlor.log("The host failed.", error));
  const stopListening = await listenLocally(parlor).catch(async (error: unknown) => {
    await parlor.close();
    throw error;
  });
  const backups = backUpAutomatically(parlor.core, parlor.home);
  setTimeout(flushCompileCache, SAVE_COMPILED_AFTER_MS).unref();

  return {
    ...parlor,
    async close() {
      parlor.prepareToClose();
      // In this order, because once the lock is released the socket may be the next host's.
      const closed = Promise.all([stopListening(), backups.close()]).finally(() => parlor.close());
      await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, CLOSE_WITHIN_MS).unref())]);
    },
  };
}
