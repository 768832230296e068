import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findElectron, hasDisplay } from "../main/electron-binary.ts";
import { buildStale } from "./build.ts";
import { PARLOR_BIN, ROOT } from "./folders.ts";

/** Enough for the binary on a fair connection; on a worse one, the browser is the quicker way in. */
const DOWNLOAD_WITHIN_MS = 45_000;
/** No event tells of a parent's death. This is how long the host outlives it. */
const SHELL_CHECK_MS = 1_000;
const ELECTRON_FOLDER = join(ROOT, "node_modules/electron");

/** Tries once for each installed version, so that a closed network does not slow every start. */
function downloadElectron(): void {
  const tried = join(ELECTRON_FOLDER, ".download-tried");
  if (!existsSync(tried)) {
    writeFileSync(tried, "");
    console.error("Downloading Electron…");
    spawnSync(process.execPath, [join(ELECTRON_FOLDER, "install.js")], {
      stdio: "ignore",
      timeout: DOWNLOAD_WITHIN_MS,
    });
  }
  if (!findElectron()) console.error("Electron could not be downloaded. To try again: npx --no install-electron");
}

/** npm passes a signal to the shell that runs this script, and some shells die of it without passing it on. */
function stopWithShell(): void {
  const shell = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === shell) return;
    clearInterval(timer);
    process.kill(process.pid, "SIGTERM");
  }, SHELL_CHECK_MS).unref();
}

if (process.env.npm_lifecycle_event === "start") stopWithShell();
await buildStale();
const opensWindow = process.argv.length === 2 && hasDisplay();
if (opensWindow && !findElectron() && !process.env.ELECTRON_SKIP_BINARY_DOWNLOAD) downloadElectron();
// npm moves to the checkout, but a new home's first cone works where the person was.
process.chdir(process.env.INIT_CWD ?? ".");
await import(pathToFileURL(PARLOR_BIN).href);
