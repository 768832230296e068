import { basename, dirname, relative } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import type { Action, Approval, Scope } from "../contract/pending.ts";
import type { Home } from "../home.ts";
import { type Access, accessAt, type Fence, KERNEL_FOLDERS } from "./fence.ts";
import { isInside, realOrSame } from "./paths.ts";
import { isGuardedByName } from "./runs-later.ts";

// Every decision about a file or a command: nothing if it may go ahead, a question if it needs a yes,
// and an error if no yes would do.

/** A summary is one line of a list or a notification. */
const MAX_SUMMARY_CHARS = 200;
export const ASK_MODE = "In ask mode, every change and command asks first.";
export const PLAN_MODE = "this cone is in plan mode, which changes nothing. Finish looking, then present your plan.";

type FileAction = Extract<Action, { type: "file" }>;
export type CommandAction = Extract<Action, { type: "command" }>;

export function decideFile(fence: Fence, action: FileAction, home: Home): Approval | undefined {
  const { mode, folder, temp } = fence.authority;
  const { path } = action;
  const writing = action.access === "write";
  const access = writing ? accessToWrite(fence, path) : accessAt(fence.rules, path);
  if (access === "secret") throw refuseSecret(path);
  if (writing && mode === "plan" && !isInside(temp, path)) {
    throw new ParlorError("refused", `${path} was not changed: ${PLAN_MODE}`);
  }

  const ask = (reason: string, folders: string[]): Approval => ({
    kind: "approval",
    summary: summarise(`${writing ? "Change" : "Read"} ${path}`),
    reason,
    action,
    scopes: [...new Set(folders)]
      .filter((path) => mayBeGranted(path, home))
      .map((path) => ({ type: "folder", path, access: action.access })),
  });
  if (!writing) return access === "none" ? ask("It is outside what this agent may read.", [dirname(path)]) : undefined;
  if (access === "guarded") return ask("What this file holds can run later, outside the fence.", []);
  if (access !== "write") return ask("It is outside the folders that this agent may change.", [dirname(path)]);
  return mode === "ask" ? ask(ASK_MODE, [dirname(path), ...(isInside(folder, path) ? [folder] : [])]) : undefined;
}

function accessToWrite({ rules, authority }: Fence, path: string): Access {
  const access = accessAt(rules, path);
  if (access === "secret" || isInside(authority.temp, path)) return access;
  // The user may have chosen a folder inside `.agents` to work in.
  const from = isInside(authority.folder, path) ? authority.folder : "/";
  return isGuardedByName(relative(from, path)) ? "guarded" : access;
}

/** One click must not hand over the whole home folder, or any of Parlor's own. */
function mayBeGranted(folder: string, home: Home): boolean {
  const isKept = [realOrSame(home.root), "/run"].some((kept) => isInside(kept, folder));
  return !isKept && folder !== "/tmp" && !isInside(folder, realOrSame(home.user));
}

export function refuseSecret(path: string): ParlorError {
  const remedy = KERNEL_FOLDERS.some((folder) => isInside(folder, path))
    ? "belongs to the host's processes and devices, which are outside the fence. bash has a /proc and a /dev of its own."
    : "holds credentials or private data, which the fence keeps from agents. Do without it, or ask the user.";
  return new ParlorError("refused", `${path} ${remedy}`);
}

/** `problem` is why there is no sandbox, if there is none. */
export function decideCommand(fence: Fence, action: CommandAction, home: Home, problem?: string): Approval | undefined {
  const { authority } = fence;
  const { command, network, unfenced, writable } = action;
  const exactly: Scope = { type: "command", command, network, unfenced };
  const ask = (verb: string, reason: string, scopes: Scope[]): Approval => ({
    kind: "approval",
    summary: summarise(`${verb}: ${command}`),
    reason,
    action,
    scopes: authority.mode === "plan" ? [] : scopes,
  });

  if (unfenced && authority.mode === "plan" && !problem) {
    throw new ParlorError("refused", `The command was not run outside the fence: ${PLAN_MODE}`);
  }
  if (unfenced) {
    return ask("Run unfenced", problem ?? "The agent asks to run this outside the sandbox.", [exactly]);
  }
  if (writable !== undefined && accessAt(fence.rules, writable) !== "write") {
    refuseUngrantable(fence, writable, home);
    const reason = `It could also change ${writable}, except for git's config and hooks. The rest of the fence stays.`;
    return ask(`Run, changing ${writable}`, reason, [{ type: "folder", path: writable, access: "write" }]);
  }
  if (network && !authority.network) {
    const scopes: Scope[] = authority.mode === "ask" ? [exactly] : [exactly, { type: "network" }];
    return ask("Run with the network", "With the network, it could send out anything that it can read.", scopes);
  }
  return authority.mode === "ask" ? ask("Run", ASK_MODE, [exactly]) : undefined;
}

function refuseUngrantable(fence: Fence, folder: string, home: Home): void {
  const access = accessAt(fence.rules, folder);
  if (access === "secret") throw refuseSecret(folder);
  if (fence.authority.mode === "plan") throw new ParlorError("refused", `The command was not run: ${PLAN_MODE}`);
  // Of a repository's own folder, only some parts run later.
  const runsLater = access === "guarded" || isGuardedByName(basename(folder) === ".git" ? dirname(folder) : folder);
  if (runsLater || !mayBeGranted(folder, home)) {
    throw new ParlorError(
      "refused",
      `${folder} cannot be made writable inside the fence. Name a narrower folder, or pass unsandboxed: true.`,
    );
  }
}

function summarise(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return line.length > MAX_SUMMARY_CHARS ? `${line.slice(0, MAX_SUMMARY_CHARS - 1).toWellFormed()}…` : line;
}
