import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";

/** Whether a child and its pipes keep the host alive. */
export function holdHost(child: ChildProcess, hold: "ref" | "unref"): void {
  child[hold]();
  // A socket that has closed would put each call off until it connects, with one more listener every time.
  for (const pipe of [child.stdin, child.stdout, child.stderr]) if (pipe && !pipe.destroyed) (pipe as Socket)[hold]();
}
