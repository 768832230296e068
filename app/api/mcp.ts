import { isDeepStrictEqual } from "node:util";
import { ParlorError } from "../contract/errors.ts";
import { readConfig, readPasted } from "../mcp/config.ts";
import { playwrightPreset } from "../mcp/playwright.ts";
import { promptsOf } from "../mcp/prompts.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function mcpHandlers({ core, mcp, policy: { grants } }: Services): HandlersOf<"mcp"> {
  const { settings } = mcp;
  const exists = (name: string) => Object.hasOwn(settings.current().mcpServers, name);

  function demand(name: string): void {
    if (!exists(name)) throw new ParlorError("not-found", `There is no MCP server named "${name}".`);
  }

  /** A config that has grown can be pasted again. Each new server is started once, to show whether it works. */
  async function add(given: [string, unknown][]): Promise<string[]> {
    const now = settings.current().mcpServers;
    const servers = given.filter(([name, config]) => !isDeepStrictEqual(readConfig(now[name]), readConfig(config)));
    const names = servers.map(([name]) => name);
    const taken = names.find(exists);
    if (taken) throw new ParlorError("invalid", `Nothing was added: there is already another server named ${taken}.`);
    for (const [name, config] of servers) await settings.set(["mcpServers", name], config);
    for (const server of mcp.enabled()) if (names.includes(server.name)) void server.warm();
    return names;
  }

  return {
    "mcp.list": mcp.list,
    "mcp.log": ({ server }) => mcp.find(server).log.read(),
    "mcp.add": ({ config }) => add(readPasted(config)),
    "mcp.addPlaywright": async () => void (await add([["playwright", playwrightPreset()]])),
    "mcp.signIn": ({ server }) => mcp.signIn(mcp.find(server)),
    "mcp.signOut": ({ server }) => mcp.signOut(server),

    async "mcp.remove"({ server }) {
      demand(server);
      await settings.set(["mcpServers", server], undefined);
      await mcp.signOut(server);
      // Another program may take the name.
      const granted = grants.list().filter(({ scope }) => scope.type === "mcp" && scope.server === server);
      await core.store.commit(() => {
        for (const { id } of granted) grants.revoke(id);
        core.store.sql("DELETE FROM mcpCatalogs WHERE server = ?").run(server);
      });
    },

    async "mcp.enable"({ server, enabled }) {
      demand(server);
      await settings.set(["mcpServers", server, "disabled"], enabled ? undefined : true);
    },

    async "mcp.restart"({ server: name }) {
      const server = mcp.find(name);
      await server.stop();
      await server.warm();
    },

    "mcp.prompts": () => promptsOf(mcp.enabled()),
  };
}
