import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { realOrSame } from "../policy/paths.ts";
import { parseJsonFile } from "../settings/json-file.ts";
import { writeAtomically } from "../store/write-atomically.ts";
import { holdNewFolder } from "../tools/verified-open.ts";
import { editCrontab } from "./crontab.ts";
import { checkName, FILE_SCHEMAS, fileOf, type Named } from "./definitions.ts";
import { readText } from "./licks-folder.ts";

/** By key in the file. `undefined` leaves a value as it is, and null removes it. */
export type Change = Record<string, string | number | boolean | null | undefined>;

/** A trigger's file as it would be after a change, with the user's comments and layout. Without one, it is removed. */
export function editedFile(folder: string, named: Named, change?: Change): string | undefined {
  const { kind, name } = named;
  const file = fileOf({ kind, name: checkName(name) });
  const refuse = (why: string) => new ParlorError("refused", `licks/${file} ${why}, so it was left as it is.`);
  if (realOrSame(join(folder, file)) !== join(folder, file)) throw refuse("is behind a symbolic link");
  if (kind !== "cron" && !change) return undefined;
  const text = readText(folder, file);
  if (/[\0\uFFFD]/.test(text)) throw refuse("is not UTF-8 text");
  if (kind === "cron") return editCrontab(text, name, change);

  let edited = text.trim() ? text : "{}\n";
  // Editing a broken file could destroy what its author meant.
  parseJsonFile(file, edited, z.looseObject({}));
  for (const [key, value] of Object.entries(change ?? {})) {
    if (value === undefined) continue;
    const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
    edited = applyEdits(edited, modify(edited, [key], value ?? undefined, { formattingOptions }));
  }
  parseJsonFile<unknown>(file, edited, FILE_SCHEMAS[kind]);
  return edited;
}

export async function storeFile(folder: string, named: Named, text: string | undefined): Promise<void> {
  const path = join(folder, fileOf(named));
  // A command may put a link in the folder's place at any moment.
  using held = holdNewFolder(dirname(path), () => {});
  const inside = held.at(basename(path));
  await (text === undefined ? rm(inside, { force: true }) : writeAtomically(inside, text));
}
