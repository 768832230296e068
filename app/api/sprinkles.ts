import { findAgent } from "../cones/cones.ts";
import { ParlorError } from "../contract/errors.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function sprinkleHandlers({ core, sprinkles }: Services): HandlersOf<"sprinkles"> {
  const { shelf, frames } = sprinkles;
  return {
    "sprinkles.list": shelf.list,

    "sprinkles.assign"({ name, revision, to }) {
      const agent = findAgent(core, to);
      if (agent.archived) throw new ParlorError("refused", `${agent.name} is no longer at work.`);
      shelf.assign(name, revision, agent.id);
    },

    "sprinkles.open"({ page }, caller) {
      const { ticket, close } = frames.open(page);
      caller.subscribe(`frame:${ticket}`, () => close);
      return { ticket };
    },

    "sprinkles.close": ({ ticket }, caller) => caller.unsubscribe(`frame:${ticket}`),
    "sprinkles.keep": ({ ticket, state }) => frames.keep(frames.demand(ticket), state),
    "sprinkles.send": ({ ticket, text }) => sprinkles.send(frames.demand(ticket), text),
    "sprinkles.ask": ({ ticket, text }) => sprinkles.ask(frames.demand(ticket), text),
    "sprinkles.fault": ({ ticket, text }) => sprinkles.fault(frames.demand(ticket), text),
  };
}
