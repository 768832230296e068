import { stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import { type Home, resolveTyped } from "../home.ts";

export async function checkFolder(home: Home, typed: string): Promise<string> {
  if (!isAbsolute(typed) && !typed.startsWith("~"))
    throw new ParlorError("invalid", `Give the whole path to "${typed}".`);
  const folder = resolveTyped(typed, home.user, home);
  const found = await stat(folder).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "EACCES") throw new ParlorError("invalid", `Your account is not allowed to open ${folder}.`);
    throw new ParlorError("not-found", `The folder ${folder} does not exist.`);
  });
  if (!found.isDirectory()) throw new ParlorError("invalid", `${folder} is a file, not a folder.`);
  return folder;
}
