import {
  activeCone,
  archiveCone,
  checkFolder,
  createCone,
  deleteCone,
  findAgent,
  renameCone,
  useCone,
} from "../cones/cones.ts";
import { describeAgent, updateAgent } from "../engine/agents.ts";
import { removeOutputs } from "../tools/output-limit.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function coneHandlers({ core, engine, home }: Services): HandlersOf<"cones"> {
  const { transaction } = core.store;

  /** Archives first, so that nothing can give the cone new work while it stops. */
  async function retire(to: string | undefined) {
    const cone = findAgent(core, to);
    transaction(() => archiveCone(core, cone));
    await engine.stop(cone.id);
    return findAgent(core, cone.id);
  }

  return {
    "cones.list": () => ({
      cones: core.agents.all().map((cone) => describeAgent(core, cone)),
      activeCone: activeCone(core).id,
    }),

    async "cones.create"({ name, folder }) {
      const chosen = folder === undefined ? {} : { folder: await checkFolder(home, folder) };
      return transaction(() => createCone(core, home, name, { ...activeCone(core), ...chosen }));
    },

    "cones.use": ({ to }) => transaction(() => useCone(core, findAgent(core, to).id)),
    "cones.rename": ({ to, name }) => transaction(() => renameCone(core, findAgent(core, to).id, name)),

    async "cones.archive"({ to, archived }) {
      if (archived) return describeAgent(core, await retire(to));
      return transaction(() => updateAgent(core, findAgent(core, to).id, { archived: 0 }));
    },

    async "cones.delete"({ to }) {
      const cone = await retire(to);
      transaction(() => deleteCone(core, cone));
      await removeOutputs(home, cone.id);
    },
  };
}
