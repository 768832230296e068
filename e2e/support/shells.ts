import { join } from "node:path";
import { _electron, type Page } from "@playwright/test";
import type { Environment } from "../../app/home.ts";
import { findElectron } from "../../main/electron-binary.ts";
import { DIST } from "../../scripts/folders.ts";
import { type Outcome, startParlor } from "./command.ts";

/** One life of a host's process. */
export interface RunningHost {
  url: string;
  pid: number | undefined;
  /** The desktop app's own window. */
  window?: Page;
  /** Resolves when the process is gone. */
  end(signal: NodeJS.Signals): Promise<Outcome | null>;
}

/** Without --port it takes the one it had last, which is how an open window finds it again. */
export async function startServe(cwd: string, env: Environment): Promise<RunningHost> {
  const { child, done, printed } = startParlor(["serve"], cwd, env);
  return {
    url: await printed(/^http\S+(?=\n)/),
    pid: child.pid,
    end(signal) {
      child.kill(signal);
      return done;
    },
  };
}

export async function startElectron(cwd: string, env: Environment): Promise<RunningHost> {
  const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR } = process.env;
  const variables = Object.entries({ ...env, DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR });
  const app = await _electron.launch({
    executablePath: findElectron() ?? undefined,
    // A throw-away user has no keychain, and macOS would wait for a person to say so.
    args: [join(DIST, "node/desktop.cjs"), "--use-mock-keychain"],
    cwd,
    env: Object.fromEntries(variables.filter((pair): pair is [string, string] => pair[1] !== undefined)),
  });
  const window = await app.firstWindow();
  await window.waitForURL(/^app:/);
  return { url: window.url(), pid: app.process().pid, window, end: () => app.close().then(() => null) };
}
