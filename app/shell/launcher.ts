import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { ParlorError } from "../contract/errors.ts";
import type { Environment } from "../home.ts";
import { attempt, MARK_VARIABLE, type ProcessGroup } from "./process-table.ts";
import { splitReports } from "./reports.ts";

/** How long the last output may take to arrive when a process that could not be ended holds the pipe. */
const DRAIN_MS = 250;

/** Runs nothing until both texts have arrived whole. One line, so that errors give the command's own line numbers. */
const WAITING_SHELL = [
  `IFS= read -rd '' parlor_setup && IFS= read -rd '' parlor_command || exit`,
  "exec </dev/null",
  'eval "$parlor_setup"',
  'eval "$parlor_command"',
].join("; ");

/**
 * Node's pipes are sockets, on which `> /dev/stderr` fails, so `cat` relays from a real pipe. Job control gives
 * each shell its own process group. Each turn reports the shell's id, its exit code, and that `renew` was heard.
 * When the host goes, its end of stdin closes, and so the launcher goes too.
 */
const LAUNCHER = `
exec > >(exec cat)
set -m
trap 'kill -KILL -- -$!' EXIT
while :; do
  "$BASH" --norc -c "$1" bash 2>&1 &
  printf '\\0%s %d\\n' "$0" $!
  wait $!
  printf '\\0%s %d\\n' "$0" $?
  read -r again && [ "$again" = "$0" ] || exit
  printf '\\0%s 0\\n' "$0"
done`;

export interface Script {
  folder: string;
  variables: Record<string, string>;
  command: string;
}

/**
 * A small process that forks one fresh shell after another, each ahead of its command. Forking the host
 * instead would stall it for milliseconds. A sandbox is a launcher that runs inside the fence.
 */
export interface Launcher {
  /** The shell that waits for a command, or undefined if it has died. */
  waiting(): Promise<ProcessGroup | undefined>;
  /** Hands it the command. Resolves with its exit code, or null if the launcher died first. */
  run(script: Script, onOutput: (bytes: Buffer) => void): Promise<number | null>;
  /**
   * Starts the next shell, once no earlier process is left. Resolves when the last output has been passed on,
   * and from then until `waiting` does not keep the host alive.
   */
  renew(): Promise<void>;
  /** Resolves when the last output has been passed on. */
  close(): Promise<void>;
}

export function startLauncher(env: Environment): Launcher {
  const mark = randomUUID();
  // --norc: on a socket, bash takes itself for a remote shell and reads .bashrc. -p: nor does it read BASH_ENV.
  const child = spawn(findBash(env), ["--norc", "-p", "-c", LAUNCHER, mark, WAITING_SHELL], {
    cwd: "/",
    env: { ...env, [MARK_VARIABLE]: mark },
    stdio: ["pipe", "pipe", "ignore"],
    // A session of its own has no terminal to prompt on.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  let turn = nextTurn();
  let alive = true;

  const onReport = (value: number) => {
    [turn.leader, turn.exitCode, turn.renewed][turn.reports++]?.resolve(value);
    if (turn.reports === 3) turn = nextTurn();
  };
  child.stdout.on(
    "data",
    splitReports(mark, (bytes) => turn.onOutput?.(bytes), onReport),
  );
  // A write to a dead launcher fails; its exit says so.
  child.stdin.on("error", () => {});
  child.on("error", (cause) => {
    const remedy = process.platform === "win32" ? "Install Git for Windows" : "Check that it is installed and on PATH";
    turn.leader.reject(new ParlorError("refused", `bash could not start (${cause.message}). ${remedy}.`, { cause }));
  });
  child.on("exit", () => {
    alive = false;
    for (const report of [turn.leader, turn.exitCode, turn.renewed]) report.resolve(null);
  });

  function holdHost(hold: "ref" | "unref") {
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle[hold]();
  }

  return {
    async waiting() {
      holdHost("ref");
      const leader = await turn.leader.promise;
      return alive && turn.reports === 1 && leader && child.pid ? { mark, launcher: child.pid, leader } : undefined;
    },
    run({ folder, variables, command }, onOutput) {
      const assignments = Object.entries(variables).map(([name, value]) => `export ${name}=${quote(value)}`);
      const setup = [`cd -- ${quote(folder)} || exit`, "unset OLDPWD", ...assignments].join("; ");
      turn.onOutput = onOutput;
      child.stdin.write(`${setup}\0${command}\0`);
      return turn.exitCode.promise;
    },
    async renew() {
      child.stdin.write(`${mark}\n`);
      await turn.renewed.promise;
      holdHost("unref");
    },
    async close() {
      holdHost("ref");
      child.stdin.end();
      await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
      const { pid } = child;
      if (alive && pid) attempt(() => process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL"));
      child.stdout.destroy();
    },
  };
}

function nextTurn() {
  const report = () => Promise.withResolvers<number | null>();
  return {
    reports: 0,
    leader: report(),
    exitCode: report(),
    renewed: report(),
    onOutput: undefined as ((bytes: Buffer) => void) | undefined,
  };
}

function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** On Windows, the `bash` on PATH is WSL's, which sees other files. Git's sits beside the folder of `git.exe`. */
function findBash(env: Environment): string {
  if (process.platform !== "win32") return "bash";
  const usual = join(env.ProgramFiles ?? "C:\\Program Files", "Git", "bin", "bash.exe");
  const withGit = (env.Path ?? env.PATH ?? "").split(delimiter).filter((folder) => existsSync(join(folder, "git.exe")));
  return withGit.map((folder) => join(folder, "..", "bin", "bash.exe")).find(existsSync) ?? usual;
}
