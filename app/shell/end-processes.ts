import { setTimeout as delay } from "node:timers/promises";
import { attempt } from "../system-errors.ts";
import { findBash } from "./launcher.ts";
import { type Birthline, launcherLives, type Member, membersOf, type ProcessGroup } from "./process-table.ts";
import { runProgram, runWindowsProgram } from "./run-program.ts";

/** Time to remove a lock file after TERM, against how long Stop takes when TERM is ignored. */
const TERM_GRACE_MS = 500;
/** A process stuck in the kernel outlasts even KILL; nobody waits for it longer than this. */
const KILL_GRACE_MS = 1000;
/** Lets the likes of `> >(tee log)` finish just after their shell. Only commands that leave something pay it. */
const SETTLE_MS = 50;
/** Only a parent is told of an exit, so the others are looked for again at this interval while they end. */
const RECHECK_MS = 10;

/** Ends a command that is still running, with all that it started. */
export async function endCommand(group: ProcessGroup): Promise<void> {
  if (process.platform !== "win32") return void (await endMembers(group, true));
  await endWindowsTree(group.launcher);
  // Git Bash starts programs from processes that exit at once, so many are in its group but not in the tree.
  const kill = ["--norc", "-p", "-c", `kill -KILL -- -${group.leader}`];
  await runProgram(findBash(process.env), kill, { windowsHide: true }).catch(() => {});
}

/** Ending a process on Windows leaves its children running, unless they are ended while it still names them. */
export async function endWindowsTree(pid: number): Promise<void> {
  await runWindowsProgram("taskkill.exe", ["/pid", String(pid), "/t", "/f"]).catch(() => {});
}

/** Ends what a command left running when its shell exited, and names it. */
export async function endStragglers(group: ProcessGroup, since: Birthline): Promise<string[]> {
  if ((await membersOf(group, true, since)).length === 0) return [];
  await delay(SETTLE_MS);
  return (await endMembers(group, true)).map(({ name }) => name);
}

/** Ends a dead host's command. Its ids may be other processes' by now, so they count only beside the mark. */
export async function endAbandoned(group: ProcessGroup): Promise<void> {
  // The launcher exits by itself once its shell has.
  if (await launcherLives(group)) await endCommand(group);
  else await endMembers(group, false);
}

async function endMembers(group: ProcessGroup, trustIds: boolean): Promise<Member[]> {
  const found = await membersOf(group, trustIds);
  const killAt = performance.now() + TERM_GRACE_MS;
  const asked = new Set<number>();
  for (let left = found; left.length > 0 && performance.now() < killAt + KILL_GRACE_MS; ) {
    const signal = performance.now() < killAt ? "SIGTERM" : "SIGKILL";
    // One signal to the whole group also reaches what it forks meanwhile. The rest get theirs one by one.
    if (trustIds && signal === "SIGKILL") attempt(() => process.kill(-group.leader, signal));
    for (const { pid } of left) {
      if (signal === "SIGKILL" || !asked.has(pid)) attempt(() => process.kill(pid, signal));
      asked.add(pid);
    }
    await delay(RECHECK_MS);
    left = await membersOf(group, trustIds);
  }
  return found;
}
