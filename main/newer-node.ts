import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { ParlorError } from "../app/contract/errors.ts";
import { standBy } from "./stand-by.ts";

/** On an older Node, the store's native module crashes the process. */
const ENGINE_NODE_MAJOR = 24;

export const nodeIsTooOld = Number.parseInt(process.versions.node, 10) < ENGINE_NODE_MAJOR;

/** Runs this program again under the `node` dependency, and returns its exit code. */
export function rerunOnNewerNode(args: string[]): Promise<number> {
  const folder = dirname(createRequire(import.meta.url).resolve("node/package.json"));
  const node = join(folder, "bin", process.platform === "win32" ? "node.exe" : "node");
  if (!existsSync(node))
    throw new ParlorError(
      "refused",
      `Parlor hosts on Node ${ENGINE_NODE_MAJOR}, and its own copy is missing. Install it again with scripts allowed, or start it with a newer Node.`,
    );
  // The channel carries nothing. The system closes it when this process dies, however that happens.
  return standBy(
    spawn(node, [...process.argv.slice(1, 2), ...args], { stdio: ["inherit", "inherit", "inherit", "ipc"] }),
  );
}

/** The launcher's is the process id that people see, so killing it must kill the host too, and as abruptly. */
export function dieWithLauncher(): void {
  if (!process.send) return;
  const die = () => process.kill(process.pid, "SIGKILL");
  if (process.connected) process.once("disconnect", die);
  else die();
}
