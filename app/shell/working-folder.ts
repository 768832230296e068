import { statSync } from "node:fs";
import { ParlorError } from "../contract/errors.ts";

/** A folder that was moved, or whose disk is unplugged, is neither worked beside nor quietly made anew. */
export function checkWorkingFolder(folder: string): void {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new ParlorError(
    "not-found",
    `The working folder ${folder} no longer exists. Ask the user to restore it or to choose another.`,
  );
}
