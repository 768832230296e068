import type { Client } from "@modelcontextprotocol/client";
import { messageOf } from "../contract/errors.ts";
import { within } from "../deadline.ts";
import type { Environment, Home } from "../home.ts";
import type { Catalog } from "./catalog.ts";
import type { ServerConfig } from "./config.ts";
import type { Credentials } from "./credentials.ts";
import { launchOf } from "./launch.ts";
import type { createServerLog } from "./server-log.ts";

/** Long enough for `npx` to download a server. Nobody waits this long: it starts in the background. */
const START_TIMEOUT_MS = 120_000;
/** Telling a remote server that its session is over is a courtesy, which must not hold up quitting. */
const GOODBYE_MS = 500;

export interface Surroundings {
  home: Home;
  credentials: Credentials;
  userEnv(): Promise<Environment>;
}

interface Wanted {
  name: string;
  filledConfig(): Promise<ServerConfig>;
  /** Empty for the one that all agents share. */
  agent: string;
  log: ReturnType<typeof createServerLog>;
  mask(text: string): string;
  onCatalog(catalog: Catalog): Promise<void>;
  /** Once, and not after `close`. */
  onLost(cause: string, needsSignIn: boolean): void;
}

export type Connection = ReturnType<typeof connect>;

/** One process, or one session with a remote server, from its start to its end. */
export function connect({ home, credentials, userEnv }: Surroundings, wanted: Wanted) {
  const { name, agent, log } = wanted;
  const over = new AbortController();
  const { signal } = over;
  const output = log.output();
  let hangUp = async () => {};
  let closed: Promise<void> | undefined;
  let cause = "It was stopped.";

  function close(): Promise<void> {
    over.abort();
    closed ??= hangUp().catch(() => {});
    return closed;
  }

  function lose(sentence: string, needsSignIn = false): void {
    if (signal.aborted) return;
    cause = sentence;
    void close();
    wanted.onLost(cause, needsSignIn);
  }

  /** Ends the connection if `error` shows that it is no more use. */
  async function judge(error: unknown) {
    const kind = (await import("./client.ts")).kindOf(error);
    if (kind === "sign-in") lose("It needs the user to sign in, under Settings → MCP.", true);
    if (kind === "lost") lose(describe(error));
    return kind;
  }

  async function open(): Promise<Client> {
    const library = await import("./client.ts");
    const config = await wanted.filledConfig();
    const launch = config.url ? undefined : await launchOf(config, agent, home, await userEnv());
    signal.throwIfAborted();
    const list = async () => wanted.onCatalog(await library.listCatalog(client, wanted.mask, signal));
    const client = library.createClient(() => void list().catch(() => {}));
    const onExit = (how: string) => {
      output.end();
      lose(`${how}${output.lastWords() && ` Its last output: ${output.lastWords()}`}`);
    };
    const transport = launch
      ? library.stdioTransport({ ...launch, onOutput: output.write, onExit })
      : library.remoteTransport(config, credentials.providerFor(name, config));
    hangUp = async () => {
      if ("terminateSession" in transport)
        await within(
          GOODBYE_MS,
          transport.terminateSession().catch(() => {}),
        );
      await transport.close();
    };
    client.onerror = (error) => signal.aborted || log.note(describe(error));
    client.setNotificationHandler("notifications/message", ({ params: { level, data } }) =>
      output.write(`${level}: ${typeof data === "string" ? data : JSON.stringify(data)}\n`),
    );
    await client.connect(transport, { signal, timeout: START_TIMEOUT_MS });
    // Not sooner: a failed handshake closes it too, and its own error says more.
    client.onclose = () => lose("The connection closed.");
    await list();
    return client;
  }

  const ready = open().catch(async (error) => {
    await judge(error);
    lose(describe(error));
    return undefined;
  });

  /** `ready` gives nothing if it could not start, and `cause` then says why. */
  return { ready, judge, close, cause: () => cause };
}

/** `fetch` keeps the reason for its failure in `cause`. */
export function describe(error: unknown): string {
  const inner = error instanceof Error && error.cause instanceof Error && error.cause.message;
  return `${messageOf(error)}${inner ? ` (${inner})` : ""}`.replace(/\.?$/, ".");
}
