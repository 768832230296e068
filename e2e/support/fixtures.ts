import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import type { Environment } from "../../app/home.ts";
import { type ScriptedModel, startScriptedModel } from "../scripted-model/index.ts";
import { isolatedEnv, type Outcome, type RunningCommand, startParlor } from "./command.ts";
import { type RunningHost, startElectron, startServe } from "./shells.ts";

export { expect };

/** Set with `test.use`. */
export interface Options {
  /** false is a first run: the host knows of no provider. */
  configured: boolean;
  shell: "serve" | "electron";
}

/** A throw-away user, whose commands all run in `folder`. */
export interface User {
  /** PARLOR_HOME. Nothing creates it before a host does. */
  home: string;
  env: Environment;
  /** Starts `parlor …`; whatever still runs is killed after the test. */
  spawn(...args: string[]): RunningCommand;
  /** Runs `parlor …` to its end, with nothing on stdin. */
  run(...args: string[]): Promise<Outcome>;
}

export interface TestHost extends User, RunningHost {
  /** kill -9 */
  kill(): Promise<void>;
  /** Starts it again, at the same address. */
  start(): Promise<void>;
}

interface Fixtures {
  model: ScriptedModel;
  /** The user's HOME. */
  scratch: string;
  /** The first cone's working folder, empty. */
  folder: string;
  user: User;
  /** The built product, running as a process of its own. */
  host: TestHost;
}

export const test = base.extend<Options & Fixtures>({
  configured: [true, { option: true }],
  shell: ["serve", { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await startScriptedModel();
    await use(model);
    await model.close();
    // A wrong key is the one refusal that a user, and so a test, may cause on purpose.
    expect(model.rejected.filter(({ reason }) => !reason.startsWith("Incorrect API key"))).toEqual([]);
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  scratch: async ({}, use) => {
    const scratch = await realpath(await mkdtemp(join(tmpdir(), "parlor-")));
    await use(scratch);
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  },

  folder: async ({ scratch }, use) => {
    const folder = join(scratch, "project");
    await mkdir(folder);
    await use(folder);
  },

  user: async ({ scratch, folder, model, configured }, use) => {
    const home = join(scratch, ".parlor");
    const env = { ...isolatedEnv(scratch), PARLOR_HOME: home, ...(configured && model.env) };
    const started: RunningCommand[] = [];
    const spawn = (...args: string[]) => {
      const command = startParlor(args, folder, env);
      started.push(command);
      return command;
    };
    const run = (...args: string[]) => {
      const { child, done } = spawn(...args);
      child.stdin.end();
      return done;
    };
    await use({ home, env, spawn, run });
    for (const { child } of started) child.kill("SIGKILL");
    await Promise.all(started.map(({ done }) => done));
  },

  host: async ({ user, folder, shell }, use, info) => {
    const launch = () => (shell === "serve" ? startServe : startElectron)(folder, user.env);
    const host: TestHost = {
      ...user,
      ...(await launch()),
      async kill() {
        info.skip(shell === "electron", "The desktop window dies with its host.");
        await host.end("SIGKILL");
      },
      async start() {
        Object.assign(host, await launch());
      },
    };
    await use(host);
    const outcome = await host.end("SIGTERM");
    expect(outcome?.stderr ?? "", "what the host wrote on stderr").toBe("");
  },

  page: async ({ page: tab, host }, use) => {
    const page = host.window ?? tab;
    const problems = collectProblems(page);
    await page.goto(host.url);
    await use(page);
    expect(problems, "errors in the window").toEqual([]);
  },
});

/** Chromium logs each attempt to reach a host that the test has killed, and each download that the kill cut off. */
const HOST_IS_DOWN =
  /^WebSocket connection to .* failed|net::ERR_(CONNECTION_(REFUSED|RESET)|EMPTY_RESPONSE|SOCKET_NOT_CONNECTED)$/;

/** What the probe for frames hopes to be told. */
const PROBE_IS_REFUSED = /net::ERR_NETWORK_ACCESS_REVOKED$/;

/** Uncaught errors and console errors. Chromium reports each CSP violation as one of the latter. */
export function collectProblems(page: Page): string[] {
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("console", (message) => {
    const isExpected = [HOST_IS_DOWN, PROBE_IS_REFUSED].some((pattern) => pattern.test(message.text()));
    if (message.type() === "error" && !isExpected) problems.push(message.text());
  });
  return problems;
}
