import { type ChildProcessWithoutNullStreams as Child, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import type { Home } from "../home.ts";
import { realOrSame } from "../policy/paths.ts";
import type { Sight } from "../policy/sight.ts";
import { unpacked } from "../unpacked.ts";

/** A search of a whole disk ends with what it has found. */
export const SEARCH_TIMEOUT_MS = 60_000;
const MAX_COMPLAINT_CHARS = 1000;

export function commonOptions(folder: string, glob?: string): string[] {
  const options = ["--no-config", "--hidden", "--glob=!.git", "--null", "--no-ignore-messages"];
  // Inside a repository this would also apply the .gitignore files above it.
  if (!inRepository(folder)) options.push("--no-require-git");
  // Saves searching files that the glob would drop anyway.
  const extension = glob?.match(/^[^!]*(\*\.\w+)$/)?.[1];
  if (extension) options.push(`--type-add=wanted:${extension}`, "--type=wanted");
  return options;
}

function inRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && inRepository(dirname(folder)));
}

export async function ripgrepPath(): Promise<string> {
  const { rgPath } = await import("@vscode/ripgrep");
  return realOrSame(unpacked(rgPath));
}

/** In the sandbox, so that a link swapped in while it walks leads nowhere new. */
export async function startRipgrep(args: string[], cwd: string, home: Home, sight: Sight): Promise<Child> {
  const program = await ripgrepPath();
  const env = { HOME: home.user };
  const enclosure = sight.including([program]).enclose();
  return enclosure?.startAlone([program, ...args], env, cwd) ?? spawn(program, args, { cwd, env, windowsHide: true });
}

/** Passes on records until `onRecord` returns false or throws. */
export async function readRecords(
  child: Child,
  separator: string,
  signal: AbortSignal,
  onRecord: (record: string) => boolean,
) {
  const end = () => child.kill();
  const timer = setTimeout(end, SEARCH_TIMEOUT_MS);
  signal.addEventListener("abort", end);
  if (signal.aborted) end();
  let complaint = "";
  let partial = "";
  let satisfied = false;
  let failure: unknown;
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(0, MAX_COMPLAINT_CHARS);
  });
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const records = (partial + text).split(separator);
    partial = records.pop() ?? "";
    try {
      satisfied ||= !records.every(onRecord);
    } catch (error) {
      [satisfied, failure] = [true, error];
    }
    if (satisfied) child.kill();
    // Node would hand over megabytes in one turn.
    child.stdout.pause();
    setImmediate(() => child.stdout.resume());
  });
  await once(child, "close").finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  });
  signal.throwIfAborted();
  if (failure) throw failure;
  if (/^(bwrap|sandbox-exec): /.test(complaint)) {
    throw new ParlorError("refused", `The search could not start (${complaint.trim()}). Try again.`);
  }

  if (
    /regex|is not allowed|pattern contains/.test(complaint.split("\n", 1)[0] ?? "") &&
    !complaint.includes("os error")
  ) {
    const reason = complaint.replace(/^rg: /, "").split("\n\n", 1)[0]?.trim();
    throw new ParlorError(
      "invalid",
      `The pattern is not valid: ${reason}\nIt is a Rust regular expression, matched within one line. Put \\ before a literal ( [ { . * + or ?.`,
    );
  }
  const unreadable = complaint.includes("os error") ? complaint.split("\n", 1)[0] : undefined;
  return { complaint: unreadable, timedOut: child.killed && !satisfied };
}
