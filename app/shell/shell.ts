import { ParlorError } from "../contract/errors.ts";
import { unlessAborted } from "../deadline.ts";
import { type Environment, locateHome } from "../home.ts";
import type { Fence } from "../policy/fence.ts";
import type { Store } from "../store/store.ts";
import { withShims } from "../terminals/shims.ts";
import { endAbandoned, endCommand, endStragglers } from "./end-processes.ts";
import { commandEnvironment, fencedEnvironment, userEnvironment } from "./environment.ts";
import { type Script, startLauncher } from "./launcher.ts";
import { plainText } from "./plain-text.ts";
import { birthline, type ProcessGroup } from "./process-table.ts";
import type { Enclosure } from "./sandbox.ts";
import { keepSpares, type Lease, type Wanted } from "./spares.ts";
import { checkWorkingFolder } from "./working-folder.ts";

export interface ShellOptions {
  store: Store;
  env: Environment;
  /** Variables that hold providers' keys, besides the usual ones. Asked before each command. */
  secretVariables(): string[];
}

export interface Confinement {
  fence: Fence;
  agent: string;
  /** Looks at the disk anew each time. */
  enclose(): Enclosure;
}

export interface Command extends Script {
  /** Without it, the command has all the user's rights. */
  confinement?: Confinement;
  timeoutMs: number;
  /** Called before any signal is sent. */
  onTimeout?(): void;
  signal: AbortSignal;
  /** Must commit `record`. The command is handed to its shell only afterwards, and not at all if this throws. */
  begin(record: () => void): Promise<void>;
  /** Stdout and stderr as plain text, in the order they were written. */
  onText(text: string): void;
}

export interface Outcome {
  /** The exit code, or why there is none. `lost`: something killed the launcher. */
  ending: number | "stopped" | "timeout" | "lost";
  /** The programs that were still running when the shell exited, and were ended. */
  stragglers: string[];
  /** Deletes what `begin` recorded; for the transaction that stores the result. */
  forget(): void;
}

export type Shell = ReturnType<typeof openShell>;

/** Runs commands so that none of their processes outlives the call, Stop, the host, or the start after a crash. */
export function openShell({ store, env, secretVariables }: ShellOptions) {
  const spares = keepSpares();
  const closing = new AbortController();
  const running = new Set<Promise<Outcome>>();
  let user: Promise<Environment> | undefined;
  let current: { secrets: string; env: Environment } | undefined;

  const record = (group: ProcessGroup) =>
    store.sql("REPLACE INTO process_groups VALUES (@mark, @launcher, @leader)").run(group);
  const forget = ({ mark, leader }: ProcessGroup) =>
    store.sql("DELETE FROM process_groups WHERE mark = ? AND leader = ?").run(mark, leader);

  async function environment(signal: AbortSignal): Promise<{ secrets: string; env: Environment }> {
    const names = secretVariables();
    const secrets = names.join("=");
    if (current?.secrets === secrets) return current;
    user ??= userEnvironment(env);
    const base = await untilStopped(user, signal);
    signal.throwIfAborted();
    if (current?.secrets !== secrets)
      current = { secrets, env: withShims(commandEnvironment(base ?? env, names), locateHome(env)) };
    return current;
  }

  async function run(command: Command): Promise<Outcome> {
    if (command.command.includes("\0")) {
      throw new ParlorError("invalid", "A command cannot contain a NUL character. Write it as printf '\\0'.");
    }
    checkWorkingFolder(command.folder);
    const signal = AbortSignal.any([command.signal, closing.signal]);
    const { secrets, env } = await environment(signal);
    const lease = await spares.take(() => launcherFor(command.confinement, env, secrets));
    let reusable = false;
    const text = plainText(command.onText);
    try {
      await command.begin(() => record(lease.group));
      signal.throwIfAborted();
      const { ending, stragglers } = await supervise(lease, command, signal, text.write);
      // Only Linux shows for certain that no process is left to write into the next command's output.
      reusable = process.platform === "linux" && typeof ending === "number" && stragglers.length === 0;
      return { ending, stragglers, forget: () => forget(lease.group) };
    } finally {
      await (reusable ? lease.giveBack() : lease.launcher.close());
      text.end();
    }
  }

  return {
    run(command: Command): Promise<Outcome> {
      const outcome = run(command).finally(() => running.delete(outcome));
      running.add(outcome);
      return outcome;
    },

    /** Ends the commands of a host that died. Call it before any run resumes. */
    async endLeftovers(): Promise<void> {
      const groups = store.sql<ProcessGroup>("SELECT mark, launcher, leader FROM process_groups").all();
      if (groups.length === 0) return;
      await Promise.all(groups.map(endAbandoned));
      // A row that stays, on a full disk, is harmless: its mark matches nothing any more.
      await store.commit(() => groups.forEach(forget)).catch(() => {});
    },

    async close(): Promise<void> {
      closing.abort();
      await Promise.allSettled(running);
      await spares.close();
    },
  };
}

/** `secrets` names what was taken out of `env`, which is all that ever changes in it. */
function launcherFor(confinement: Confinement | undefined, env: Environment, secrets: string): Wanted {
  if (!confinement) return { owner: "", identity: secrets, start: () => startLauncher(env) };
  const { temp, network } = confinement.fence.authority;
  const enclosure = confinement.enclose();
  return {
    owner: `${confinement.agent} ${network}`,
    identity: secrets + enclosure.identity,
    start: () => startLauncher(fencedEnvironment(env, temp), enclosure),
  };
}

async function supervise(
  { launcher, group }: Lease,
  command: Command,
  signal: AbortSignal,
  onOutput: (bytes: Buffer) => void,
): Promise<Omit<Outcome, "forget">> {
  const since = birthline();
  const timeout = Promise.withResolvers<"timeout">();
  const timer = setTimeout(timeout.resolve, command.timeoutMs, "timeout");
  const exit = launcher.run(command, onOutput).then((code) => code ?? ("lost" as const));
  const ending = (await untilStopped(Promise.race([exit, timeout.promise]), signal)) ?? "stopped";
  clearTimeout(timer);
  if (ending === "timeout") command.onTimeout?.();
  if (typeof ending === "number") return { ending, stragglers: await endStragglers(group, since) };
  await endCommand(group);
  return { ending, stragglers: [] };
}

/** Resolves with undefined as soon as the signal is aborted. */
function untilStopped<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value | undefined> {
  return unlessAborted(signal, work).catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
}
