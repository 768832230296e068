import { findAgent } from "../cones/cones.ts";
import type { HandlersOf, Services } from "./handlers.ts";
import { untilReplaced } from "./replaced.ts";

export function referenceHandlers({ core, references }: Services): HandlersOf<"references"> {
  return {
    "references.named": ({ to, query }, caller) =>
      references.named(findAgent(core, to), query, untilReplaced(caller, "references.named")),
    "references.said": ({ to, query }, caller) =>
      references.said(findAgent(core, to), query, untilReplaced(caller, "references.said")),
    "references.quote": ({ text }) => references.quote(text),
  };
}
