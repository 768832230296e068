import { readdirSync, readFileSync } from "node:fs";
import type { Home } from "../../app/home.ts";
import { attempt } from "../../app/system-errors.ts";

/** The command lines of a throw-away user's processes: all that a host starts inherits its HOME. Linux only. */
export function processesOf(home: Home): string[] {
  return (attempt(() => readdirSync("/proc")) ?? []).flatMap((pid) => {
    const read = (name: string) => attempt(() => readFileSync(`/proc/${pid}/${name}`, "latin1")) ?? "";
    return read("environ").split("\0").includes(`HOME=${home.user}`) ? read("cmdline").slice(0, 200) : [];
  });
}

/** What a process has in memory now. Linux only. */
export function megabytesOf(pid: number | undefined): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
