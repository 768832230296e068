import { findAgent } from "../cones/cones.ts";
import { ParlorError } from "../contract/errors.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function refineHandlers({ core, refining }: Services): HandlersOf<"instructions" | "refinements"> {
  const { instructions } = refining;

  function findCone(to: string | undefined): string {
    const { id, name, cone } = findAgent(core, to);
    if (cone === null) return id;
    throw new ParlorError("refused", `${name} is a scoop. Only cones have standing instructions and refinements.`);
  }

  return {
    "instructions.read": ({ to }) => ({ text: instructions.of(findCone(to)) }),
    "instructions.save"({ to, text, was }) {
      const cone = findCone(to);
      if (was !== undefined && was !== instructions.of(cone))
        throw new ParlorError("refused", "The instructions changed while you were editing, so yours were not saved.");
      core.store.transaction(() => instructions.set(cone, text));
      return { text: instructions.of(cone) };
    },
    "refinements.list": ({ to }) => refining.list(findCone(to)),
    "refinements.get": ({ id }) => refining.get(id),
    "refinements.rollBack": ({ id }) => refining.rollBack(id),
  };
}
