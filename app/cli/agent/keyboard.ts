import { spawnSync } from "node:child_process";
import { openSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { isatty, ReadStream } from "node:tty";
import { messageOf } from "../../contract/errors.ts";
import type { Approval, Pending } from "../../contract/pending.ts";
import { describePending } from "../commands/pending.ts";
import type { HostConnection } from "../connect.ts";
import { say } from "../output.ts";
import { nameQuestion } from "../wait.ts";

/**
 * A background job that read the terminal would be suspended. Commands that share the foreground, as under
 * `xargs -P`, have no terminal on stdin, and must not take a yes that was meant for another.
 */
export function hasKeyboard(usedStdin: boolean): boolean {
  return isatty(2) && (isatty(0) || usedStdin) && isInForeground();
}

function isInForeground(): boolean {
  if (process.platform === "win32") return true;
  if (process.platform !== "linux")
    return spawnSync("ps", ["-o", "stat=", "-p", String(process.pid)]).stdout?.includes("+");
  const [, , group, , , foreground] = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return group === foreground;
}

/** Gives up when the question is `settled` elsewhere. Only a whole line that is a yes or a no answers it. */
export async function askAtKeyboard(
  host: HostConnection,
  pending: Pending,
  approval: Approval,
  settled: AbortSignal,
): Promise<void> {
  let input: ReadStream | undefined;
  try {
    input = new ReadStream(openSync(process.platform === "win32" ? "CONIN$" : "/dev/tty", "r"));
    const question = "Allow it? y, or n and an optional note: ";
    // Only a single yes is offered here.
    await say(describePending({ ...pending, question: { ...approval, scopes: [] } }));
    process.stderr.write(question);
    for await (const line of createInterface({ input, terminal: false, signal: settled })) {
      const { yes, no, note } = /^(?:(?<yes>y|yes)|(?<no>n|no)(?:\s+(?<note>.+))?)$/i.exec(line.trim())?.groups ?? {};
      if (yes || no) return void (await host.call("pending.settle", { id: pending.id, allowed: !!yes, text: note }));
      process.stderr.write(question);
    }
    await (settled.aborted ? say(`\n${pending.id} was settled elsewhere.`) : nameQuestion(pending));
  } catch (error) {
    await say(messageOf(error));
  } finally {
    input?.destroy();
  }
}
