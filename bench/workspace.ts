import { type ChildProcess, execFileSync } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isolatedEnv } from "../e2e/support/command.ts";

export const SAMPLE = { path: "file-0.txt", marker: "start of the sample" };

export type Workspace = ReturnType<typeof createWorkspace>;

/** A throw-away user with a folder of 100 files of 2 KB. Its processes end with it. */
export function createWorkspace() {
  const user = mkdtempSync(join(tmpdir(), "parlor-bench-"));
  const folder = join(user, "project");
  const children: ChildProcess[] = [];
  mkdirSync(folder);
  const content = `${SAMPLE.marker}\n${"A line of fifty characters, as in a source file..\n".repeat(41)}`.slice(
    0,
    2048,
  );
  for (let n = 0; n < 100; n++) writeFileSync(join(folder, `file-${n}.txt`), content);

  return {
    user,
    folder,
    env: { ...isolatedEnv(user), TERM: "xterm", BENCH_KEY: "sk-bench" },
    own<Child extends ChildProcess>(child: Child): Child {
      children.push(child);
      return child;
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(children.map(kill));
      rmSync(user, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** Of all its threads. Linux only. */
export function cpuMs({ pid }: Pick<ChildProcess, "pid">): number {
  const threads = globSync(`/proc/${pid}/task/*/schedstat`);
  return threads.reduce((sum, path) => sum + Number.parseInt(readFileSync(path, "utf8"), 10), 0) / 1e6;
}

/** How often its main thread has gone to sleep. Linux only. */
export function wakeUps({ pid }: Pick<ChildProcess, "pid">): number {
  return Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
}

/** The peak on Linux. Elsewhere only the present size can be had. */
export function peakMegabytes({ pid }: ChildProcess): number {
  const kilobytes =
    process.platform === "linux"
      ? /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]
      : execFileSync("ps", ["-o", "rss=", "-p", String(pid)]);
  return Number(kilobytes) / 1024;
}
