import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { setImmediate as breathe, setTimeout as delay } from "node:timers/promises";
import { attempt } from "../system-errors.ts";
import { runProgram, runWindowsProgram } from "./run-program.ts";

/** Every process of a command inherits this variable, wherever it moves. */
export const MARK_VARIABLE = "PARLOR_SHELL";

/** Process ids are taken not to come full circle this quickly. After it, the whole table is read. */
const PID_CYCLE_MS = 1000;
/** Processes looked at between two turns of the event loop. */
const SLICE = 128;
/** A daemon forks while the table is read. Each further pass looks only at what was born during the last. */
const MAX_PASSES = 3;
/** A process in the middle of `exec` shows no environment for a moment. */
const EXEC_WAITS_MS = [0, 1, 4];

/** Names a command's processes, also to a later host. */
export interface ProcessGroup {
  /** Random, and in the environment of the launcher and all below it. Ids alone are reused, so they prove nothing. */
  mark: string;
  /** Leads the session. It and its relay form a group of their own. */
  launcher: number;
  /** The shell that runs the command. */
  leader: number;
}

export interface Member {
  pid: number;
  name: string;
}

/** A moment in the issuing of process ids. `lastPid` is NaN where the system does not say. */
export interface Birthline {
  lastPid: number;
  at: number;
}

export function birthline(): Birthline {
  return {
    lastPid: Number(attempt(() => readFileSync("/proc/sys/kernel/ns_last_pid", "utf8"))),
    at: performance.now(),
  };
}

/** Whether the process with the launcher's id is still that launcher. */
export async function launcherLives({ launcher, mark }: ProcessGroup): Promise<boolean> {
  if (process.platform === "linux") return !!attempt(() => readFileSync(`/proc/${launcher}/cmdline`).includes(mark));
  const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${launcher}').CommandLine`;
  const asked =
    process.platform === "win32"
      ? runWindowsProgram("WindowsPowerShell/v1.0/powershell.exe", ["-NoProfile", "-Command", query])
      : runProgram("/bin/ps", ["-ww", "-o", "command=", "-p", String(launcher)]);
  return asked.then(
    ({ stdout }) => stdout.includes(mark),
    () => false,
  );
}

/**
 * The command's live processes, including those that left its group. Without `trustIds`, only the mark counts.
 * With `since`, older processes may be skipped, which makes this nearly free after a short command.
 */
export async function membersOf(group: ProcessGroup, trustIds: boolean, since?: Birthline): Promise<Member[]> {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") return membersByPs(group, trustIds);
  const members: Member[] = [];
  for (let pass = 0, from = since; pass < MAX_PASSES; pass++) {
    const to = birthline();
    const pids = bornBetween(from, to);
    for (let start = 0; start < pids.length; start += SLICE) {
      if (start > 0) await breathe();
      const found = await Promise.all(pids.slice(start, start + SLICE).map((pid) => asMember(pid, group, trustIds)));
      members.push(...found.filter((member) => member !== undefined));
    }
    if (pids.length === 0 || members.length > 0) break;
    from = to;
  }
  return members;
}

function bornBetween(from: Birthline | undefined, to: Birthline): number[] {
  if (from && to.at - from.at < PID_CYCLE_MS) {
    const count = to.lastPid - from.lastPid;
    if (count >= 0 && count <= SLICE) return Array.from({ length: count }, (_, index) => from.lastPid + 1 + index);
  }
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

async function asMember(pid: number, group: ProcessGroup, trustIds: boolean): Promise<Member | undefined> {
  const status = statusOf(pid);
  if (!status) return undefined;
  const { name, state, groupId, session } = status;
  // Session 0 holds the kernel's threads.
  if (state === "Z" || state === "X" || session === 0 || groupId === group.launcher) return undefined;
  const { launcher } = group;
  const belongs =
    (trustIds && (session === launcher || descendsFrom(status.parent, launcher) || sharesOutput(pid, launcher))) ||
    (!(trustIds && isOlder(status, launcher)) && (await carriesMark(pid, group.mark)));
  return belongs ? { pid, name } : undefined;
}

function statusOf(pid: number) {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  if (!stat) return undefined;
  const nameEnd = stat.lastIndexOf(")");
  const [state, ...fields] = stat.slice(nameEnd + 2).split(" ", 20);
  const [parent = 0, groupId, session] = fields.map(Number);
  const bornAt = Number(fields.at(-1));
  return { name: stat.slice(stat.indexOf("(") + 1, nameEnd), state, parent, groupId, session, bornAt };
}

/** Such a process cannot have inherited the mark. Most of a machine's are, and reading an environment takes 64 KB. */
function isOlder({ bornAt }: { bornAt: number }, launcher: number): boolean {
  return bornAt < (statusOf(launcher)?.bornAt ?? 0);
}

/** A sandbox adopts its orphans, so there nothing can shed this. */
function descendsFrom(parent: number, launcher: number): boolean {
  return parent === launcher || (parent > 1 && descendsFrom(statusOf(parent)?.parent ?? 0, launcher));
}

function sharesOutput(pid: number, launcher: number): boolean {
  const target = (owner: number, fd: number) => attempt(() => readlinkSync(`/proc/${owner}/fd/${fd}`));
  const pipe = target(launcher, 1);
  return !!pipe?.startsWith("pipe:") && (target(pid, 1) === pipe || target(pid, 2) === pipe);
}

async function carriesMark(pid: number, mark: string): Promise<boolean> {
  for (const waitMs of EXEC_WAITS_MS) {
    if (waitMs > 0) await delay(waitMs);
    // Asynchronous, because reading another process's memory waits for as long as that process is stuck.
    const environment = await readFile(`/proc/${pid}/environ`).catch(() => undefined);
    if (environment?.length !== 0) return !!environment?.includes(`${MARK_VARIABLE}=${mark}`);
  }
  return false;
}

async function membersByPs({ mark, launcher, leader }: ProcessGroup, trustIds: boolean): Promise<Member[]> {
  // -E adds each process's environment to its command.
  const { stdout } = await runProgram("/bin/ps", ["-axEww", "-o", "pid=,pgid=,state=,command="], {
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return stdout.split("\n").flatMap((line) => {
    const [pid, groupId, state = "Z", program = ""] = line.trim().split(/\s+/, 4);
    if (state.startsWith("Z") || Number(groupId) === launcher) return [];
    const belongs = (trustIds && Number(groupId) === leader) || line.includes(`${MARK_VARIABLE}=${mark}`);
    return belongs ? [{ pid: Number(pid), name: basename(program) }] : [];
  });
}
