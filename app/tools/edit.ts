import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { type Call, defineTool, type Tool } from "../engine/tool.ts";
import { applyEdits } from "./apply-edits.ts";
import { isBinary } from "./encoding.ts";
import { missing } from "./file-access.ts";
import type { ChangeIntent, FileChanges } from "./file-changes.ts";

/** Each edit searches the whole file. */
const MAX_EDITS = 200;

export function editTool(changes: FileChanges): Tool {
  const oldText = z.string().min(1, "oldText is empty; to insert, repeat a nearby line in oldText and newText");
  return defineTool({
    name: "edit",
    description:
      "Replace text in a file. Each oldText must match exactly one place in the file as it was before the call, " +
      "and matches must not overlap. All edits apply, or none.",
    input: z.object({
      path: z.string().min(1),
      edits: z
        .array(z.object({ oldText, newText: z.string() }))
        .min(1)
        .max(MAX_EDITS),
    }),
    effect: "change",
    run: ({ path, edits }, call: Call<ChangeIntent>) =>
      changes.apply(path, call, (before, place) => {
        if (!before) throw missing(place);
        if (isBinary(before)) throw new ParlorError("refused", `${place.shown} is a binary file. Change it with bash.`);
        return { content: applyEdits(before, edits) };
      }),
    recover: changes.recover,
  });
}
