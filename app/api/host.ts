import { readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { checkFolder } from "../cones/check-folder.ts";
import { activeCone, giveConesAModel } from "../cones/cones.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { describeAgent } from "../engine/agents.ts";
import { describeWait } from "../engine/waits.ts";
import type { HandlersOf, Services } from "./handlers.ts";

/** A list longer than this is typed into, not scrolled. */
const MAX_NAMES = 2_000;

export function hostHandlers(services: Services): HandlersOf<"host" | "providers" | "models" | "folders"> {
  const { core, home, policy, providers, abilities } = services;
  return {
    "host.open"(_, caller) {
      caller.subscribe("host", core.events.onHost);
      void policy.sandbox.probe();
      return {
        agents: core.agents.present().map((agent) => describeAgent(core, agent)),
        activeCone: activeCone(core).id,
        pending: core.waits.open().map(describeWait),
        grants: policy.grants.list(),
        trust: services.trust.list(),
        sandbox: policy.sandbox.state(),
        spend: Object.fromEntries(core.agents.present().map(({ id }) => [id, core.usage.ofAgent(id)])),
        providers: providers.list(),
        terminals: services.terminals.list(),
        problems: core.problems.list(),
        keyStorage: providers.keyStorage,
        canPickFolder: abilities.pickFolder !== undefined,
        userHome: home.user,
      };
    },

    async "providers.save"(connection) {
      await providers.save(connection);
      await giveConesAModel(core);
    },
    "providers.remove": ({ id }) => providers.remove(id),
    "providers.test": (connection) => providers.test(connection),
    "models.list": () => providers.models(),

    "folders.pick"({ from }) {
      if (!abilities.pickFolder)
        throw new ParlorError("refused", "Only the desktop app can open the system's folder dialog.");
      return abilities.pickFolder(from);
    },

    async "folders.list"(input) {
      const path = await checkFolder(home, input.path);
      const { folders, files } = await namesIn(path);
      return { path, parent: dirname(path) === path ? null : dirname(path), folders, ...(input.files && { files }) };
    },
  };
}

async function namesIn(path: string) {
  const items = await readdir(path, { withFileTypes: true }).catch((error) => {
    throw new ParlorError("refused", `${path} cannot be opened: ${messageOf(error)}.`);
  });
  const folders: string[] = [];
  const files: string[] = [];
  for (const item of items) {
    if (item.name.startsWith(".")) continue;
    const target = item.isSymbolicLink() ? await stat(join(path, item.name)).catch(() => undefined) : item;
    if (target?.isDirectory()) folders.push(item.name);
    else if (target?.isFile()) files.push(item.name);
  }
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return { folders: folders.sort(compare).slice(0, MAX_NAMES), files: files.sort(compare).slice(0, MAX_NAMES) };
}
