import { dirname } from "node:path";
import { findAgent } from "../cones/cones.ts";
import { resolveTyped } from "../home.ts";
import { hasPreview, readPreview } from "../previews/read-preview.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function previewHandlers({ core, home }: Services): HandlersOf<"previews"> {
  return {
    async "previews.existing"({ to, paths }) {
      const { folder } = findAgent(core, to);
      const found = await Promise.all(paths.map((path) => hasPreview(home, resolveTyped(path, folder, home))));
      return paths.filter((_, index) => found[index]);
    },

    async "previews.read"({ to, path: typed }) {
      const path = resolveTyped(typed, findAgent(core, to).folder, home);
      const content = await readPreview(home, path);
      if (content.type === "text") content.text = core.secrets.mask(content.text);
      return { ...content, path, parent: dirname(path) === path ? null : dirname(path) };
    },
  };
}
