import { findAgent, findCone } from "../cones/cones.ts";
import { ParlorError } from "../contract/errors.ts";
import type { RoleList } from "../contract/scoops.ts";
import { describeAgent, getAgent } from "../engine/agents.ts";
import { openHandle } from "../engine/handles.ts";
import { submit } from "../engine/inbox.ts";
import type { Roles } from "../roles/roles.ts";
import { refuseUnconfirmed } from "../scoops/confirm-drop.ts";
import { demandLive, dropScoop, renameScoop } from "../scoops/life.ts";
import type { HandlersOf, Services } from "./handlers.ts";
import { invocationOf } from "./invocation.ts";

const DROPPED_PER_PAGE = 50;

export function scoopHandlers({ core, scoops: { context, doings, orders, roles } }: Services): HandlersOf<"scoops"> {
  const { transaction } = core.store;
  const describe = (id: string) => describeAgent(core, getAgent(core, id));

  function scoopAt(to: string) {
    const agent = findAgent(core, to);
    const scoop = context.scoops.get(agent.id);
    if (!scoop) throw new ParlorError("invalid", `${agent.name} is a cone, not a scoop.`);
    return scoop;
  }

  return {
    async "scoops.spawn"({ to, prompt, ...wishes }, caller) {
      const start = await orders.take(findCone(core, to), wishes);
      return transaction(() => {
        const { id } = start(invocationOf(core, caller));
        if (prompt?.trim()) submit(core, id, { body: { kind: "user", text: prompt }, delivery: "steer" });
        return describe(id);
      });
    },

    "scoops.dropped"({ to, skip }) {
      const ids = context.scoops.droppedIds(findCone(core, to).id, skip, DROPPED_PER_PAGE + 1);
      return { scoops: ids.slice(0, DROPPED_PER_PAGE).map(describe), more: ids.length > DROPPED_PER_PAGE };
    },

    "scoops.roles": ({ to }) => describeRoles(roles, findAgent(core, to).folder),

    "scoops.get": ({ to }) => describe(scoopAt(to).id),

    "scoops.watch"(_, caller) {
      caller.subscribe("doings", doings.watch);
      return doings.now();
    },

    "scoops.rename": ({ to, name }) => transaction(() => describe(renameScoop(context, scoopAt(to).id, name).id)),

    async "scoops.drop"({ to, confirmed }, caller) {
      const by = invocationOf(core, caller);
      const scoop = scoopAt(to);
      demandLive(scoop);
      if (!confirmed) refuseUnconfirmed(context, scoop.id);
      transaction(() => dropScoop(context, by, scoop));
      await openHandle(core, by, scoop.id).waitForIdle({ background: true });
      return describe(scoop.id);
    },
  };
}

export async function describeRoles(roles: Roles, folder: string): Promise<RoleList> {
  const { roles: all, problems } = await roles.list(folder);
  return { roles: all.map(({ name, description, source }) => ({ name, description, source })), problems };
}
