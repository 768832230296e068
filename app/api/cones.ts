import { checkFolder } from "../cones/check-folder.ts";
import {
  activeCone,
  archiveCone,
  createCone,
  deleteCone,
  findCone,
  renameCone,
  reopenCone,
  thinOutScoops,
  useCone,
} from "../cones/cones.ts";
import { describeAgent } from "../engine/agents.ts";
import { openHandle } from "../engine/handles.ts";
import { removeOutputs } from "../tools/output-file.ts";
import type { Caller, HandlersOf, Services } from "./handlers.ts";
import { invocationOf } from "./invocation.ts";

export function coneHandlers({ core, home, sweeper, pastConversations }: Services): HandlersOf<"cones"> {
  const { transaction } = core.store;

  /** Archives first, so that nothing can give the cone new work while it stops. */
  async function retire(to: string | undefined, caller: Caller) {
    const cone = findCone(core, to);
    transaction(() => archiveCone(core, cone));
    await openHandle(core, invocationOf(core, caller), cone.id).abort({ background: true });
    return findCone(core, cone.id);
  }

  return {
    "cones.list": () => ({
      cones: core.agents.cones().map((cone) => describeAgent(core, cone)),
      activeCone: activeCone(core).id,
    }),

    async "cones.create"({ name, folder }) {
      const chosen = folder === undefined ? {} : { folder: await checkFolder(home, folder) };
      return transaction(() => createCone(core, home, name, { ...activeCone(core), ...chosen }));
    },

    "cones.use": ({ to }) => transaction(() => useCone(core, findCone(core, to).id)),
    "cones.rename": ({ to, name }) => transaction(() => renameCone(core, findCone(core, to).id, name)),

    async "cones.archive"({ to, archived }, caller) {
      if (archived) return describeAgent(core, await retire(to, caller));
      return transaction(() => reopenCone(core, findCone(core, to).id));
    },

    async "cones.delete"({ to }, caller) {
      const cone = await retire(to, caller);
      await pastConversations.claimEntries(cone.id);
      const agents = [cone.id, ...core.agents.scoopIds(cone.id)];
      await thinOutScoops(core, cone.id);
      transaction(() => deleteCone(core, cone));
      for (const id of agents) await removeOutputs(home, id);
      await sweeper.sweep();
    },
  };
}
