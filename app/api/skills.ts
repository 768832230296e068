import { findAgent } from "../cones/cones.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function skillHandlers({ core, skills }: Services): HandlersOf<"skills"> {
  return {
    "skills.list": ({ to }) => skills.list(findAgent(core, to)),
  };
}
