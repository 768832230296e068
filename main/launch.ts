import { spawn } from "node:child_process";
import { constants } from "node:os";
import { join } from "node:path";
import { EXIT } from "../app/cli/exit.ts";
import { say } from "../app/cli/output.ts";
import { findElectron, hasDisplay } from "./electron-binary.ts";
import { dieWithLauncher, nodeIsTooOld, rerunOnNewerNode } from "./newer-node.ts";
import type { ServeOptions } from "./serve/serve.ts";
import { STOP_SIGNALS, standBy } from "./stand-by.ts";

/** An Electron that crashes this soon never opened: its sandbox is not allowed here, or a library is missing. */
const ELECTRON_START_MS = 5000;

/** The desktop app's own endings. It has shown a dialog before it exits as failed. */
const MEANT_EXITS = [EXIT.done, EXIT.failed, ...STOP_SIGNALS.map((signal) => 128 + constants.signals[signal])];

/** `parlor`. Returns the exit code. */
export async function openWindow(): Promise<number> {
  const electron = findElectron();
  if (!hasDisplay()) return serveInstead("There is no display");
  if (!electron) return serveInstead("Electron's binary is not installed");

  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const startedAt = performance.now();
  const code = await standBy(spawn(electron, [join(import.meta.dirname, "desktop.cjs")], { stdio: "inherit", env }));
  const opened = MEANT_EXITS.includes(code) || performance.now() - startedAt > ELECTRON_START_MS;
  return opened ? code : serveInstead("Electron could not start");
}

async function serveInstead(reason: string): Promise<number> {
  await say(`${reason}, so Parlor serves its window to a browser. Open this address:`);
  return serveWindow({}, ["serve"]);
}

/** `parlor serve`. Returns the exit code. */
export async function serveWindow(options: ServeOptions, args = process.argv.slice(2)): Promise<number> {
  if (nodeIsTooOld) return rerunOnNewerNode(args);
  dieWithLauncher();
  const { serve } = await import("./serve/serve.ts");
  return (await serve(options)) === "SIGINT" ? EXIT.stopped : EXIT.done;
}
