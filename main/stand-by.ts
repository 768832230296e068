import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Waits on a child that does this process's work, passing signals on. Returns its exit code as a shell would. */
export async function standBy(child: ChildProcess): Promise<number> {
  // On Windows the console tells the child itself, and a signal from here would kill it outright.
  const passOn = (signal: NodeJS.Signals) => process.platform === "win32" || child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  try {
    const [code, signal] = (await once(child, "exit")) as [number, null] | [null, NodeJS.Signals];
    return signal === null ? code : 128 + constants.signals[signal];
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  }
}
