import { findCone, findOpenAgent } from "../cones/cones.ts";
import type { CallName } from "../contract/calls.ts";
import { reopenRun } from "../engine/runs.ts";
import type { Call } from "../engine/tool.ts";
import { authorise } from "../screen/authority.ts";
import type { Handlers, HandlersOf, Services } from "./handlers.ts";

export function screenHandlers({ core, screen }: Services, all: () => Handlers): HandlersOf<"screen" | "zones"> {
  const { windows, zones, bounds } = screen;
  /** A batch of actions is one call, which begins at its first effect. */
  const begun = new WeakSet<Call>();
  return {
    "screen.offer": ({ requestId, page }, caller) => windows.offer(caller, requestId, page),
    "screen.retry": ({ to }, caller) =>
      core.store.transaction(() => windows.lend(caller, reopenRun(core, findOpenAgent(core, to).id))),
    "screen.reply": ({ id, ...reply }, caller) => windows.reply(caller, id, reply),
    "screen.call": ({ id, name, input }, caller) =>
      windows.onBehalf(caller, id, async (call, ended) => {
        const checked = await authorise(bounds, call, name, input);
        if (!begun.has(call)) await call.begin(null);
        begun.add(call);
        ended.throwIfAborted();
        return all()[name as CallName](checked as never, { ...caller, who: { agent: call.agent.id, call: call.id } });
      }),
    "zones.open": ({ cone, page }) => zones.open(findCone(core, cone).id, page),
    "zones.clear": ({ to }) => zones.remove(to),
  };
}
