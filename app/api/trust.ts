import { isAbsolute } from "node:path";
import { checkFolder } from "../cones/check-folder.ts";
import { findAgent } from "../cones/cones.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function trustHandlers({ core, home, trust }: Services): HandlersOf<"trust"> {
  return {
    "trust.inspect": ({ to }) => trust.inspect(findAgent(core, to).folder),

    async "trust.set"({ folder: typed, trusted }) {
      // Trust can be taken from a folder that is gone.
      const folder = !trusted && isAbsolute(typed) ? typed : await checkFolder(home, typed);
      core.store.transaction(() => trust.set({ folder, trusted }));
    },
  };
}
