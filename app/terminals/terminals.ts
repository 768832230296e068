import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { checkFolder } from "../cones/check-folder.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Terminal, TerminalColours, TerminalSize } from "../contract/terminals.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { retiredBy } from "../engine/events.ts";
import type { Environment, Home } from "../home.ts";
import { userEnvironment, withoutSecrets } from "../shell/environment.ts";
import type { PtyNews } from "./pty-host.ts";
import { type PtyLink, startPtyHost } from "./pty-link.ts";
import { prepareUserShell } from "./user-shell.ts";

/** Across all cones. Each may hold a full scrollback, and a window draws all of its cone's. */
const MAX_TERMINALS = 16;

export type Terminals = ReturnType<typeof openTerminals>;

interface TerminalsOptions {
  home: Home;
  env: Environment;
  secretVariables(): string[];
}

/** The user's own shells. They are not stored: each ends with its cone or with the host. */
export function openTerminals(core: Core, { home, env, secretVariables }: TerminalsOptions) {
  const terminals = new Map<string, Terminal>();
  const windows = new WeakMap<AbortSignal, number>();
  let lastWindow = 0;
  /** Runs only while there is a terminal. */
  let link: PtyLink | undefined;
  let userEnv: Promise<Environment> | undefined;
  let isClosed = false;

  const list = () => [...terminals.values()];
  /** The terminal may end while a call is on its way, and nobody needs to hear of that. */
  const unlessGone = (id: string) => (error: unknown) => {
    if (terminals.has(id)) throw error;
    return undefined;
  };

  function announce(): void {
    if (isClosed) return;
    core.events.toHost({ type: "terminals", terminals: list() });
    if (terminals.size > 0) return;
    void link?.close();
    link = undefined;
  }

  function onNews(news: PtyNews): void {
    const terminal = terminals.get(news.id);
    if (!terminal || ("title" in news && news.title === terminal.title)) return;
    if ("title" in news) terminals.set(news.id, { ...terminal, title: news.title });
    else terminals.delete(news.id);
    announce();
  }

  function startLink(env: Environment): PtyLink {
    const started = startPtyHost(env, core.log, onNews);
    void started.ended.then(() => {
      if (link !== started) return;
      terminals.clear();
      announce();
    });
    return started;
  }

  /** A connection is known by the signal of its closing. */
  function windowOf(connection: AbortSignal): number {
    const known = windows.get(connection);
    if (known) return known;
    const window = ++lastWindow;
    windows.set(connection, window);
    connection.addEventListener("abort", () => link?.call("leave", window).catch(() => {}));
    return window;
  }

  const end = async (id: string) => link?.call("close", id).catch(unlessGone(id));

  const stopWatching = core.events.onHost((event) => {
    const gone = retiredBy(event);
    if (gone) for (const { id, cone } of list()) if (cone === gone) end(id).catch(() => {});
  });

  return {
    list,
    end,

    async open(cone: string, size: TerminalSize): Promise<Terminal> {
      const folder = await checkFolder(home, getAgent(core, cone).folder);
      userEnv ??= userEnvironment(env);
      const shell = await prepareUserShell(home, withoutSecrets(await userEnv, secretVariables()));
      if (isClosed || getAgent(core, cone).archived)
        throw new ParlorError("refused", "That cone has just been closed.");
      if (terminals.size >= MAX_TERMINALS)
        throw new ParlorError("refused", `${MAX_TERMINALS} terminals are open, which is the limit. Close one first.`);

      const terminal = { id: randomUUID(), cone, title: basename(shell.program) };
      terminals.set(terminal.id, terminal);
      try {
        link ??= startLink(shell.env);
        await link.call("open", terminal.id, { ...shell, folder, size });
        return terminal;
      } catch (error) {
        terminals.delete(terminal.id);
        throw error;
      } finally {
        announce();
      }
    },

    async read(id: string, connection: AbortSignal, whole: boolean) {
      return (await link?.call("read", id, windowOf(connection), whole).catch(unlessGone(id))) ?? null;
    },

    async type(id: string, text: string): Promise<void> {
      if ((await link?.call("type", id, text).catch(unlessGone(id))) === false)
        throw new ParlorError("refused", "The program has not read what was pasted before. Ctrl-C discards that.");
    },

    async fit(id: string, size: TerminalSize, colours?: TerminalColours): Promise<void> {
      await link?.call("fit", id, size, colours).catch(unlessGone(id));
    },

    async close(): Promise<void> {
      isClosed = true;
      stopWatching();
      await link?.close();
    },
  };
}
