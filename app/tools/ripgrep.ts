import { type ChildProcessWithoutNullStreams as Child, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import type { Call, ToolResult } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import { refuseSecret } from "../policy/decide.ts";
import type { Pass } from "../policy/passes.ts";
import { realOrSame } from "../policy/paths.ts";
import type { Policy } from "../policy/policy.ts";
import type { Sight } from "../policy/sight.ts";
import { attempt } from "../system-errors.ts";
import { unpacked } from "../unpacked.ts";
import { inspect, locate, missing } from "./file-access.ts";
import { withNotes } from "./text-size.ts";

/** Past this, a narrower search serves better than a longer list. */
export const MAX_MATCHES = 5000;
/** A search of a whole disk ends with what it has found. */
const SEARCH_TIMEOUT_MS = 60_000;
const MAX_COMPLAINT_CHARS = 1000;

export interface Search {
  path: string | undefined;
  glob: string | undefined;
  /** Must make ripgrep print records that end in `separator` and start with a path, ended by NUL if more follows. */
  options: string[];
  separator: string;
  whenEmpty: string;
}

/** Lists what ripgrep finds, sorted by path, with paths as the other tools take them. */
export function search(query: Search, call: Call, home: Home, policy: Policy): Promise<ToolResult> {
  return policy.within(call, "read", (pass) => searchWith(pass, query, call, home));
}

async function searchWith(pass: Pass, query: Search, call: Call, home: Home): Promise<ToolResult> {
  const place = locate(query.path || ".", "read", call, home, pass);
  pass.requireFile({ access: "read", path: place.path });
  const sight = pass.including([place.path]);
  const kind = inspect(place);
  if (!kind) throw missing(place);
  const [folder, target] = kind === "folder" ? [place.path, "."] : [dirname(place.path), `./${basename(place.path)}`];
  const wanted = await globFilter(query.glob);
  const notes: string[] = [];
  const matches: { path: string; rest: string }[] = [];

  const args = [...commonOptions(folder, query.glob), ...query.options, "--", target];
  const mayShow = fileFilter(sight);
  if (!mayShow(place.path)) throw refuseSecret(place.shown);
  const child = await startRipgrep(args, folder, home, sight);
  child.stdin.end();
  const { complaint, timedOut } = await readRecords(child, query.separator, call.signal, (record) => {
    const [found = "", rest] = record.split("\0", 2);
    // A remark, that a file turned out to be binary, has no NUL.
    if (rest === undefined && query.separator !== "\0") {
      if (kind === "file") notes.push(record);
      return true;
    }
    const path = kind === "folder" ? join(place.shown, found) : place.shown;
    if (wanted(found.replace(/^\.[\\/]/, ""), path, join(folder, found)) && mayShow(join(folder, found))) {
      matches.push({ path, rest: rest === undefined ? "" : `:${rest.replace(/\r$/, "")}` });
    }
    return matches.length <= MAX_MATCHES;
  });

  if (matches.length > MAX_MATCHES) notes.push(`Stopped at ${MAX_MATCHES} matches. Narrow the search.`);
  if (timedOut) notes.push(`Stopped after ${SEARCH_TIMEOUT_MS / 1000} s. Search a smaller folder.`);
  if (complaint) notes.push(`Not everything could be searched: ${complaint}`);
  const listed = matches.slice(0, MAX_MATCHES).sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  const text = listed.map(({ path, rest }) => path + rest).join("\n") || (notes.length > 0 ? "" : query.whenEmpty);
  // Notes lead, because a long list loses its end.
  return {
    text: notes.length > 0 ? `${withNotes("", notes)}\n${text}` : text,
    detail: { type: "matches", count: listed.length },
  };
}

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

/** Matched here, because ripgrep's own --glob overrides .gitignore: `**` would list all of node_modules. */
async function globFilter(glob: string | undefined) {
  if (!glob) return () => true;
  const { default: picomatch } = await import("picomatch");
  const negated = /^!(?!\()/.test(glob);
  const pattern = negated ? glob.slice(1) : glob;
  const matches = picomatch(pattern.includes("/") ? pattern.replace(/\/$/, "/**") : `**/${pattern}`, {
    dot: true,
    posix: true,
    windows: sep === "\\",
  });
  // Models write a glob relative to the folder searched or to the working folder, or absolute.
  return (inSearched: string, shown: string, absolute: string) =>
    negated !== (isAbsolute(pattern) ? matches(absolute) : matches(inSearched) || matches(shown));
}

/** A file's matches arrive together, so each is looked at once. */
function fileFilter(sight: Sight): (path: string) => boolean {
  let last = { path: "", readable: false };
  return (path) => {
    if (!sight.fence) return true;
    if (path !== last.path)
      last = {
        path,
        readable: sight.mayRead(
          path,
          attempt(() => lstatSync(path, { bigint: true })),
        ),
      };
    return last.readable;
  };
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

/** Passes on records until `onRecord` returns false. */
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
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(0, MAX_COMPLAINT_CHARS);
  });
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const records = (partial + text).split(separator);
    partial = records.pop() ?? "";
    satisfied ||= !records.every(onRecord);
    if (satisfied) child.kill();
  });
  await once(child, "close").finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  });
  signal.throwIfAborted();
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
