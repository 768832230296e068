import * as z from "zod";
import { call, path, to } from "./call.ts";
import { MAX_PATHS_ASKED, type Preview } from "./previews.ts";

/** Paths start from the agent's folder, and `~` expands. Nothing in Parlor's private folder is shown. */
export const previewCalls = {
  /** Those of the paths that have a preview. */
  "previews.existing": call({ to, paths: z.array(path).max(MAX_PATHS_ASKED) }).returns<string[]>(),
  "previews.read": call({ to, path }).returns<Preview>(),
};
