import { findOpenAgent } from "../cones/cones.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function terminalHandlers({ core, terminals }: Services): HandlersOf<"terminals"> {
  return {
    "terminals.open": ({ to, size }) => terminals.open(findOpenAgent(core, to).id, size),
    "terminals.read": ({ id, whole }, caller) => terminals.read(id, caller.signal, whole),
    "terminals.type": ({ id, text }) => terminals.type(id, text),
    "terminals.fit": ({ id, size, colours }) => terminals.fit(id, size, colours),
    "terminals.close": ({ id }) => terminals.end(id),
  };
}
