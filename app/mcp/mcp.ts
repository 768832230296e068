import type { HostAbilities } from "../abilities.ts";
import { ParlorError } from "../contract/errors.ts";
import type { McpServer } from "../contract/mcp.ts";
import type { Core } from "../engine/core.ts";
import type { Tool } from "../engine/tool.ts";
import type { Environment, Home } from "../home.ts";
import type { Approve } from "../policy/approvals.ts";
import type { SettingsFile } from "../settings/schema.ts";
import { userEnvironment } from "../shell/environment.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Catalog } from "./catalog.ts";
import { readConfig } from "./config.ts";
import { openCredentials } from "./credentials.ts";
import { groupName, prefixOf } from "./names.ts";
import { openServer, type Server } from "./server.ts";
import { groupOf, toolOf } from "./tools.ts";

/** A server that prints without pause makes a window read its log this often. */
const ANNOUNCE_MS = 100;

interface McpOptions {
  home: Home;
  env: Environment;
  settings: SettingsFile;
  abilities: HostAbilities;
  approve: Approve;
  /** Whether an agent may have any tool whose name begins so. */
  mayHave(agent: AgentRow, prefix: string): boolean;
}

export type Mcp = Awaited<ReturnType<typeof openMcp>>;

/** The servers in `mcpServers`, kept in step with the settings. Opening this starts none. */
export async function openMcp(core: Core, { home, env, settings, abilities, approve, mayHave }: McpOptions) {
  const credentials = await openCredentials(home, abilities.keyCipher);
  let user: Promise<Environment> | undefined;
  const around = { home, credentials, userEnv: () => (user ??= userEnvironment(env)) };
  /** A sentence stands for a server whose settings cannot be used. */
  let entries = new Map<string, { written: string; server: Server | string }>();
  const tools = new WeakMap<Catalog, Tool[]>();
  const signIns = new Map<Server, AbortController>();
  const leaving = new Set<Promise<void>>();
  let announcing: NodeJS.Timeout | undefined;

  const servers = () => [...entries.values()].flatMap(({ server }) => (typeof server === "string" ? [] : server));
  const enabled = () => servers().filter(({ config }) => !config.disabled);
  const serversOf = (agent: AgentRow) => enabled().filter(({ name }) => mayHave(agent, prefixOf(name)));

  function announce() {
    announcing ??= setTimeout(() => {
      announcing = undefined;
      core.events.toHost({ type: "mcp" });
    }, ANNOUNCE_MS);
  }

  function retire(server: Server) {
    signIns.get(server)?.abort();
    signIns.delete(server);
    const left = server.close().then(() => void leaving.delete(left));
    leaving.add(left);
  }

  function follow() {
    const before = { entries, servers: servers() };
    entries = new Map();
    const byGroup = new Map<string, string>();
    for (const [name, value] of Object.entries(settings.current().mcpServers)) {
      const twin = byGroup.get(groupName(name));
      byGroup.set(groupName(name), twin ?? name);
      const config = twin ? `Models could not tell its name from ${twin}. Rename it.` : readConfig(value);
      const written = JSON.stringify(config);
      const kept = before.entries.get(name);
      if (kept?.written === written) entries.set(name, kept);
      else if (typeof config === "string") entries.set(name, { written, server: config });
      else entries.set(name, { written, server: openServer(core, around, name, config, announce) });
    }
    for (const server of new Set(before.servers).difference(new Set(servers()))) retire(server);
    if (entries.size + before.entries.size > 0) announce();
  }

  function toolsOf(server: Server): Tool[] {
    const catalog = server.catalog();
    if (!catalog) return [];
    const made = tools.get(catalog) ?? catalog.tools.map((offered) => toolOf(core, approve, server, offered));
    tools.set(catalog, made);
    return made;
  }

  function describe(name: string, server: Server | string): McpServer {
    if (typeof server === "string")
      return { name, target: "", remote: false, state: "invalid", problem: server, signedIn: false, tools: null };
    const { url, command, args } = server.config;
    return {
      name,
      // Some services put the key in the path.
      target: url ? new URL(url).origin : server.mask([command, ...args].join(" ")),
      remote: url !== undefined,
      ...server.status(),
      signedIn: credentials.isSignedIn(name, server.config),
      tools: server.catalog()?.tools.map(({ name, description }) => ({ name, description })) ?? null,
    };
  }

  follow();
  settings.onChange(follow);
  core.secrets.add(() => [...credentials.secrets(), ...servers().flatMap(({ secrets }) => [...secrets])]);
  // What was an agent's alone, such as a browser, goes when it is dropped or archived.
  core.events.onHost((event) => {
    if (event.type === "agent" && event.agent.archived) for (const server of servers()) server.end(event.agent.id);
  });
  core.features.add({
    groups: (agent) => serversOf(agent).map((server) => groupOf(server, agent.id, home)),
    tools: (agent) => serversOf(agent).flatMap(toolsOf),
  });

  return {
    settings,
    enabled,
    list: () => [...entries].map(([name, { server }]) => describe(name, server)),

    find(name: string): Server {
      const server = entries.get(name)?.server ?? `There is no MCP server named "${name}".`;
      if (typeof server === "string") throw new ParlorError("not-found", server);
      if (server.config.disabled) throw new ParlorError("refused", `The MCP server ${name} is turned off.`);
      return server;
    },

    async signIn(server: Server) {
      if (!server.config.url) throw new ParlorError("invalid", "Only a server with a URL can be signed in to.");
      const over = new AbortController();
      signIns.get(server)?.abort();
      signIns.set(server, over);
      const url = await (await import("./sign-in.ts")).beginSignIn(server, credentials, core.clock, over);
      if (!url) return null;
      const opened = await abilities.openInBrowser?.(url).then(
        () => true,
        () => false,
      );
      return { url, opened: opened ?? false };
    },

    async signOut(name: string): Promise<void> {
      await servers()
        .find((server) => server.name === name)
        ?.stop();
      await credentials.forget(name);
      announce();
    },

    async close(): Promise<void> {
      servers().forEach(retire);
      await Promise.all(leaving);
      clearTimeout(announcing);
    },
  };
}
