import type { Client } from "@modelcontextprotocol/client";
import { pause } from "../clock.ts";
import { ParlorError } from "../contract/errors.ts";
import type { McpServer } from "../contract/mcp.ts";
import type { Core } from "../engine/core.ts";
import { type Catalog, keptCatalog } from "./catalog.ts";
import { type ServerConfig, withVariables } from "./config.ts";
import { secretsIn } from "./config-secrets.ts";
import { type Connection, connect, describe, type Surroundings } from "./connection.ts";
import { createServerLog, maskerOf } from "./server-log.ts";

/** How long a turn waits for a server to start. After that the agent is told, and the start goes on without it. */
export const START_PATIENCE_MS = 15_000;
/** A server that fails this often within the time below is left alone for the rest of it. */
const MAX_FAILURES = 3;
export const FAILURE_WINDOW_MS = 60_000;
/** Each may be a whole browser. */
const MAX_OWN_PROCESSES = 16;
/** An agent's own process is ended after this long unused. A shared one may hold state for others, and stays. */
export const OWN_IDLE_MS = 30 * 60_000;
/** An error may quote a whole web page. */
const MAX_CAUSE_CHARS = 1_000;

export type Server = ReturnType<typeof openServer>;

interface Line {
  connection: Connection;
  started: boolean;
  users: number;
  cancelIdle?(): void;
}

/** One configured server. It starts when it is needed, and so starts again after a crash. */
export function openServer(core: Core, around: Surroundings, name: string, config: ServerConfig, onChange: () => void) {
  const { clock } = core;
  const secrets = new Set(secretsIn(config));
  const mask = maskerOf(core.secrets, secrets);
  const log = createServerLog(core.secrets, mask, onChange);
  const catalog = keptCatalog(core, name, config);
  /** By agent; the shared one has an empty key. */
  const lines = new Map<string, Line>();
  const ending = new Set<Promise<void>>();
  let failedAt: number[] = [];
  let trouble: { state: "failed" | "needs-sign-in"; problem: string } | undefined;
  let isClosed = false;

  const short = (cause: string) => mask(cause).slice(0, MAX_CAUSE_CHARS).toWellFormed();
  const failure = (sentence: string) => new ParlorError("refused", `The MCP server ${name} ${sentence}`);

  async function filledConfig(): Promise<ServerConfig> {
    const filled = withVariables(config, await around.userEnv());
    for (const secret of secretsIn(filled)) secrets.add(secret);
    return filled;
  }

  function end(agent: string): void {
    const line = lines.get(agent);
    if (!line) return;
    lines.delete(agent);
    line.cancelIdle?.();
    const ended = line.connection.close().then(() => void ending.delete(ended));
    ending.add(ended);
    onChange();
  }

  function start(agent: string): Line {
    failedAt = failedAt.filter((at) => at > clock.now() - FAILURE_WINDOW_MS);
    if (isClosed) throw failure("has been changed or turned off.");
    if (failedAt.length >= MAX_FAILURES) throw failure(`keeps failing, and is left for a minute. ${trouble?.problem}`);
    if (lines.size >= MAX_OWN_PROCESSES) {
      const [oldest] = [...lines].find(([, { users }]) => users === 0) ?? [];
      if (oldest === undefined) throw failure(`is in use by ${lines.size} agents. Try again later.`);
      end(oldest);
    }
    log.note(agent ? `Starting for ${agent}.` : "Starting.");
    const onCatalog = (listed: Catalog) => catalog.set(listed).then(onChange);
    const onLost = (cause: string, needsSignIn: boolean) => {
      if (!needsSignIn) failedAt.push(clock.now());
      trouble = { state: needsSignIn ? "needs-sign-in" : "failed", problem: short(cause) };
      log.note(trouble.problem);
      end(agent);
    };
    const line = {
      connection: connect(around, { name, filledConfig, agent, log, mask, onCatalog, onLost }),
      started: false,
      users: 0,
    };
    void line.connection.ready.then((client) => {
      if (!client) return;
      line.started = true;
      trouble = undefined;
      log.note("Ready.");
    });
    return line;
  }

  async function whenStarted({ connection, started }: Line, signal: AbortSignal): Promise<Client> {
    const done = new AbortController();
    const patience = started ? [] : [pause(clock, START_PATIENCE_MS, AbortSignal.any([signal, done.signal]))];
    const client = await Promise.race([connection.ready, ...patience.map((over) => over.then(() => null))]);
    done.abort();
    signal.throwIfAborted();
    if (client === null) throw failure("is still starting. Do something else, and try again later.");
    if (!client) throw failure(`did not start. ${short(connection.cause())}`);
    return client;
  }

  /** Runs `work` on a started server. Whatever goes wrong is thrown as a sentence without secrets. */
  async function use<Result>(
    user: string,
    signal: AbortSignal,
    work: (client: Client) => Promise<Result>,
    isRenewed = false,
  ): Promise<Result> {
    const agent = config.perAgent ? user : "";
    const line = lines.get(agent) ?? start(agent);
    // The most recently used go last.
    lines.delete(agent);
    lines.set(agent, line);
    line.users++;
    line.cancelIdle?.();
    try {
      const client = await whenStarted(line, signal);
      return await work(client).catch(async (error) => {
        if (signal.aborted || error instanceof ParlorError) throw error;
        const kind = await line.connection.judge(error);
        // The call was turned away unread, so it is safe to make in a new session.
        if (kind === "expired" && !isRenewed) {
          if (lines.get(agent) === line) end(agent);
          return use(user, signal, work, true);
        }
        if (kind === "refusal" || kind === "expired")
          throw failure(`answered with an error: ${short(describe(error))}`);
        if (kind === "sign-in") throw failure(`refused the call. ${line.connection.cause()}`);
        const what =
          kind === "timeout"
            ? `was silent for ${config.timeoutMs / 1000} s.`
            : `was lost. ${short(line.connection.cause())}`;
        throw failure(`${what} The call may have partly run: check before you repeat it.`);
      });
    } finally {
      if (--line.users === 0 && config.perAgent && lines.get(agent) === line)
        line.cancelIdle = clock.after(OWN_IDLE_MS, () => end(agent));
    }
  }

  async function stop(): Promise<void> {
    for (const agent of [...lines.keys()]) end(agent);
    failedAt = [];
    trouble = undefined;
    onChange();
    await Promise.all(ending);
  }

  return {
    name,
    config,
    secrets,
    mask,
    use,
    stop,
    end,
    filledConfig,
    log,
    catalog: catalog.get,

    status(): Pick<McpServer, "state" | "problem"> {
      if (config.disabled) return { state: "off" };
      if (lines.size === 0) return trouble ?? { state: "idle" };
      return { state: [...lines.values()].some(({ started }) => started) ? "running" : "starting" };
    },

    /** Starts it for nobody in particular. How that went is in its status. */
    warm: (): Promise<void> => use("", new AbortController().signal, async () => {}).catch(() => {}),

    close(): Promise<void> {
      isClosed = true;
      return stop();
    },
  };
}
