import type { CallName } from "../contract/calls.ts";
import type { Call } from "../engine/tool.ts";
import { authorise } from "../screen/authority.ts";
import type { Handlers, HandlersOf, Services } from "./handlers.ts";

export function screenHandlers({ screen }: Services, all: () => Handlers): HandlersOf<"screen"> {
  const { windows, bounds } = screen;
  /** A batch of actions is one call, which begins at its first effect. */
  const begun = new WeakSet<Call>();
  return {
    "screen.offer": ({ requestId, page }, caller) => windows.offer(caller, requestId, page),
    "screen.reply": ({ id, ...reply }, caller) => windows.reply(caller, id, reply),
    "screen.call": ({ id, name, input }, caller) =>
      windows.onBehalf(caller, id, async (call) => {
        const checked = await authorise(bounds, call, name, input);
        if (!begun.has(call)) await call.begin(null);
        begun.add(call);
        call.signal.throwIfAborted();
        return all()[name as CallName](checked as never, { ...caller, who: { agent: call.agent.id, call: call.id } });
      }),
  };
}
