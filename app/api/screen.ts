import type { CallName } from "../contract/calls.ts";
import { authorise } from "../screen/authority.ts";
import type { Handlers, HandlersOf, Services } from "./handlers.ts";

export function screenHandlers({ screen }: Services, all: () => Handlers): HandlersOf<"screen"> {
  const { windows, bounds } = screen;
  return {
    "screen.offer": ({ requestId, page }, caller) => windows.offer(caller, requestId, page),
    "screen.reply": ({ id, ...reply }, caller) => windows.reply(caller, id, reply),
    "screen.call": ({ id, name, input }, caller) =>
      windows.onBehalf(caller, id, async (call) => {
        const checked = await authorise(bounds, call, name, input);
        await call.begin(name);
        return all()[name as CallName](checked as never, { ...caller, who: { agent: call.agent.id, call: call.id } });
      }),
  };
}
