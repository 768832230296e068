import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import { within } from "../deadline.ts";
import type { Environment } from "../home.ts";
import { attempt } from "../system-errors.ts";
import { holdHost } from "./child.ts";
import { MARK_VARIABLE, type ProcessGroup } from "./process-table.ts";
import { quoted } from "./quoted.ts";
import { splitReports } from "./reports.ts";
import type { Enclosure } from "./sandbox.ts";

/** How long the last output may take to arrive when a process that could not be ended holds the pipe. */
const DRAIN_MS = 250;
const MAX_COMPLAINT_CHARS = 500;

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
exec > >(exec cat 2>/dev/null) 2>/dev/null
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
 * instead would stall it for milliseconds. A sandbox is a launcher that runs inside the fence, so its
 * commands pay nothing for being fenced. They can also forge its reports or freeze it, so no wait on it is endless.
 */
export interface Launcher {
  /** The shell that waits for a command, or undefined if it has died. */
  waiting(): Promise<ProcessGroup | undefined>;
  /** Hands it the command. Resolves with its exit code, or null if the launcher died first. */
  run(script: Script, onOutput: (bytes: Buffer) => void): Promise<number | null>;
  /**
   * Starts the next shell, once no earlier process is left. Resolves when the last output has been passed on,
   * and from then until `waiting` does not keep the host alive. False if it did not answer.
   */
  renew(): Promise<boolean>;
  /** What it, or the sandbox around it, has had to say. */
  complaint(): string;
  /** Resolves when the last output has been passed on. */
  close(): Promise<void>;
}

export async function startLauncher(given: Environment, enclosure?: Enclosure): Promise<Launcher> {
  const mark = randomUUID();
  const env = { ...given, [MARK_VARIABLE]: mark };
  const bash = findBash(env);
  // --norc: on a socket, bash takes itself for a remote shell and reads .bashrc. -p: nor does it read BASH_ENV.
  const args = ["--norc", "-p", "-c", LAUNCHER, mark, WAITING_SHELL];
  // A session of its own has no terminal to prompt on.
  const options = { cwd: "/", env, detached: process.platform !== "win32", windowsHide: true };
  const child = enclosure ? await enclosure.start([bash, ...args], env) : spawn(bash, args, options);
  return attend(child, mark, enclosure?.ownsProcesses === true);
}

function attend(child: ChildProcessWithoutNullStreams, mark: string, ownsProcesses: boolean): Launcher {
  const closed = new Promise((resolve) => child.once("close", resolve));
  let turn = nextTurn();
  let alive = true;
  let complaint = "";

  const onReport = (value: number) => {
    [turn.leader, turn.exitCode, turn.renewed][turn.reports++]?.resolve(value);
    if (turn.reports === 3) turn = nextTurn();
  };
  child.stdout.on(
    "data",
    splitReports(mark, (bytes) => turn.onOutput?.(bytes), onReport),
  );
  child.stderr.on("data", (bytes) => {
    complaint = (complaint + bytes).slice(0, MAX_COMPLAINT_CHARS);
  });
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

  async function renew() {
    const { renewed } = turn;
    child.stdin.write(`${mark}\n`);
    return (await within(DRAIN_MS, renewed.promise)) === 0;
  }

  return {
    async waiting() {
      holdHost(child, "ref");
      const reported = await turn.leader.promise;
      const launcher = child.pid;
      if (!alive || turn.reports !== 1 || !reported || !launcher) return undefined;
      // Ids from inside a process namespace mean nothing here. Ending the launcher ends all that is in it.
      return { mark, launcher, leader: ownsProcesses ? launcher : reported };
    },
    run({ folder, variables, command }, onOutput) {
      const assignments = Object.entries(variables).map(([name, value]) => `export ${name}=${quoted(value)}`);
      const setup = [`cd -- ${quoted(folder)} || exit`, "unset OLDPWD", ...assignments].join("; ");
      turn.onOutput = onOutput;
      child.stdin.write(`${setup}\0${command}\0`);
      return turn.exitCode.promise;
    },
    async renew() {
      const renewed = await renew();
      holdHost(child, "unref");
      return renewed;
    },
    complaint: () => complaint.trim(),
    async close() {
      holdHost(child, "ref");
      // A sandbox goes at once with its launcher, and with it any output that is still being relayed.
      if (ownsProcesses && alive && turn.onOutput) await renew();
      child.stdin.end();
      await within(DRAIN_MS, closed);
      const { pid } = child;
      if (alive && pid) attempt(() => process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL"));
      child.stdout.destroy();
      child.stderr.destroy();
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

/** On Windows, the `bash` on PATH is WSL's, which sees other files. Git's sits beside the folder of `git.exe`. */
export function findBash(env: Environment): string {
  if (process.platform !== "win32") return "bash";
  const usual = join(env.ProgramFiles ?? "C:\\Program Files", "Git", "bin", "bash.exe");
  const withGit = (env.Path ?? env.PATH ?? "").split(delimiter).filter((folder) => existsSync(join(folder, "git.exe")));
  return withGit.map((folder) => join(folder, "..", "bin", "bash.exe")).find(existsSync) ?? usual;
}
