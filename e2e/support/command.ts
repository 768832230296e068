import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Environment } from "../../app/home.ts";
import { DIST, PARLOR_BIN } from "../../scripts/folders.ts";

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningCommand {
  child: ChildProcessWithoutNullStreams;
  /** Resolves when the process has ended and its output is closed. */
  done: Promise<Outcome>;
  /** The first match on stdout, now or when it comes. Fails with the process's own words if it ends first. */
  printed(pattern: RegExp): Promise<string>;
}

/** What a throw-away Parlor inherits: enough to run programs, and none of the person's keys or settings. */
export function isolatedEnv(userHome: string): Environment {
  const { PATH, LANG, TMPDIR, TEMP, SystemRoot } = process.env;
  return { PATH, LANG, TMPDIR, TEMP, SystemRoot, HOME: userHome, USERPROFILE: userHome, PARLOR_DIST: DIST };
}

export function startParlor(args: string[], cwd: string, env: Environment): RunningCommand {
  return watch(spawn(process.execPath, [PARLOR_BIN, ...args], { cwd, env }));
}

export function watch(child: ChildProcessWithoutNullStreams): RunningCommand {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  // A command that refuses its input closes the pipe while a test is still writing.
  child.stdin.on("error", () => {});
  const done = once(child, "close").then(([code]) => ({ code, ...output }));

  async function printed(pattern: RegExp): Promise<string> {
    for (;;) {
      const match = pattern.exec(output.stdout);
      if (match) return match[0];
      const woken = await Promise.race([once(child.stdout, "data"), done]);
      if ("code" in woken) throw new Error(`It ended with ${woken.code} before printing ${pattern}:\n${woken.stderr}`);
    }
  }
  return { child, done, printed };
}
