import type { ChildProcessWithoutNullStreams as Child } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, statSync, utimesSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { DAY_MS } from "../contract/durations.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import type { SandboxState } from "../contract/policy.ts";
import type { Environment, Home } from "../home.ts";
import { type Authority, sharedFolders } from "../policy/authority.ts";
import { type Fence, inOrder, KERNEL_FOLDERS, rulesOf } from "../policy/fence.ts";
import { realOrSame } from "../policy/paths.ts";
import { removeTree } from "../tools/remove-tree.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { seatbelt } from "./seatbelt.ts";

/** Generous, because a machine that is merely busy must not lose its sandbox until the next start. */
const PROBE_TIMEOUT_MS = 30_000;
/** Package caches are worth keeping between sittings, but not for a project that was put aside. */
const TEMP_KEPT_MS = 30 * DAY_MS;

/** Starts programs inside one fence, each in a session of its own and with pipes for its three streams. */
export interface Enclosure {
  /** Equal for two enclosures only if a program started in one may serve for the other. */
  identity: string;
  /** Its programs have process ids of their own, and end together. */
  ownsProcesses: boolean;
  start(argv: string[], env: Environment): Promise<Child>;
  /** For a program that needs no localhost. */
  startAlone(argv: string[], env: Environment, cwd: string): Child;
}

export type Confine = (fence: Fence) => Enclosure;

export type Sandbox = ReturnType<typeof openSandbox>;

/** The system's sandbox, which proves itself when it is first needed. `onFailure` hears if it cannot. */
export function openSandbox(home: Home, env: Environment, onFailure: (state: SandboxState) => void) {
  let state: SandboxState = { works: true };
  let probed: Promise<SandboxState> | undefined;
  let cleared: Promise<void> | undefined;
  let confine: Confine | undefined;

  async function probe(): Promise<SandboxState> {
    try {
      if (process.platform === "linux") confine = bubblewrap(home, env);
      else if (process.platform === "darwin") confine = seatbelt;
      else throw new ParlorError("not-found", "this system has none. For a fence, run Parlor in WSL 2");
      await prove(confine, home);
      cleared = clearOldTemp(home).catch(() => {});
    } catch (error) {
      confine = undefined;
      state = { works: false, problem: `There is no sandbox: ${explainFailure(error)}, then restart Parlor.` };
      onFailure(state);
    }
    return state;
  }

  return {
    state: () => state,
    probe: () => (probed ??= probe()),

    /** Makes the folders that every command counts on. The temp folder's time says when it was last used. */
    prepare({ temp }: Authority): void {
      const usedAt = statSync(temp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      for (const folder of [temp, ...sharedFolders(home)]) {
        if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
      }
      if (Date.now() - usedAt > DAY_MS) utimesSync(temp, new Date(), new Date());
    },

    /** Only once `probe` has said that it works. */
    enclose(fence: Fence): Enclosure {
      if (!confine) throw new ParlorError("internal", "There is no sandbox to run in.");
      return confine(fence);
    },

    async close(): Promise<void> {
      await probed;
      await cleared;
    },
  };
}

/** Starts a shell the way commands are started, and has it confirm that it may write one folder and not another. */
async function prove(confine: Confine, home: Home): Promise<void> {
  const temp = join(realOrSame(home.temp), "probe");
  const guarded = join(temp, "guarded");
  mkdirSync(guarded, { recursive: true, mode: 0o700 });
  // These hold sockets that come and go, and one that went at the wrong moment would fail the probe.
  const hidden = ["/tmp", "/run", realOrSame(home.user), realOrSame(home.root)].filter((path) => path !== "/");
  const enclosure = confine({
    authority: {
      mode: "auto",
      folder: temp,
      readable: ["/"],
      writable: [],
      temp,
      outputs: temp,
      network: false,
      surveyed: [],
      readOnly: [],
    },
    rules: inOrder([
      ...rulesOf("read", ["/"]),
      ...rulesOf("secret", process.platform === "linux" ? KERNEL_FOLDERS : []),
      ...rulesOf("none", hidden),
      ...rulesOf("write", [temp]),
      ...rulesOf("guarded", [guarded]),
    ]),
    tempAlias: undefined,
    agentSocket: temp,
  });
  const script = '[ -w "$0" ] && [ -d "$1" ] && [ ! -w "$1" ]';
  const child = await enclosure.start(["/bin/sh", "-c", script, temp, guarded], {});
  const timer = setTimeout(() => child.kill("SIGKILL"), PROBE_TIMEOUT_MS);
  const [complaint, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]).finally(() =>
    clearTimeout(timer),
  );
  if (code !== 0) throw new Error(complaint.trim() || "a test command was not confined");
}

function explainFailure(error: unknown): string {
  if (error instanceof ParlorError && error.code === "not-found") return error.message;
  const cause = messageOf(error).split("\n", 1)[0]?.replace(/\.$/, "");
  if (process.platform === "darwin") return `sandbox-exec failed (${cause}). Start Parlor outside any other sandbox`;
  const remedy = /unknown option/i.test(cause ?? "")
    ? "Install your system's updates for it, or version 0.10 or later"
    : "Allow it user namespaces (on Ubuntu, with the AppArmor profile bwrap-userns-restrict; in a container, with the container's security options)";
  return `bubblewrap failed (${cause}). ${remedy}`;
}

async function clearOldTemp(home: Home): Promise<void> {
  for (const name of await readdir(home.temp)) {
    const folder = join(home.temp, name);
    if (Date.now() - (await stat(folder)).mtimeMs > TEMP_KEPT_MS) await removeTree(folder);
  }
}
