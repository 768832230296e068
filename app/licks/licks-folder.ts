import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, ParlorError } from "../contract/errors.ts";
import type { TriggerKind } from "../contract/licks.ts";
import { parseJsonFile } from "../settings/json-file.ts";
import { codeOf } from "../system-errors.ts";
import { openFile } from "../tools/file-access.ts";
import { readCrontab } from "./crontab.ts";
import { checkName, type Definition, FILE_SCHEMAS, FOLDERS, type Problem } from "./definitions.ts";

/** Of each kind. The files are read around every change that an agent makes, so they must stay few. */
const MAX_TRIGGERS = 200;

/** One file of licks/: its text, or why it has none. */
export type LickFile = { kind: TriggerKind; file: string } & ({ text: string } | { fault: string });

const STRAY = "It does not belong here. licks/ holds crontab, watches/<name>.json and webhooks/<name>.json.";
// Agents write here. A link would have the host read or replace, with the user's rights, whatever it points at.
const LINK = "It is a symbolic link, which is not followed here. Put the real one in its place, or link all of licks/.";

const isSkipped = ({ name }: Dirent) => /^\.|~$|^#.*#$/.test(name);

function list(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter((item) => !isSkipped(item));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/** `folder` is real. Without a byte order mark, and empty if there is no such file. */
export function readText(folder: string, file: string): string {
  using opened = openFile({ path: join(folder, file), shown: file });
  if (opened && !opened.small) throw new ParlorError("refused", "It is larger than 256 KB.");
  return new TextDecoder().decode(opened?.head);
}

export function readLickFiles(folder: string): LickFile[] {
  function read(kind: TriggerKind, file: string, item: Dirent, belongs: boolean): LickFile {
    try {
      if (item.isSymbolicLink()) return { kind, file, fault: LINK };
      return belongs && item.isFile() ? { kind, file, text: readText(folder, file) } : { kind, file, fault: STRAY };
    } catch (error) {
      return { kind, file, fault: messageOf(error) };
    }
  }

  function readFolder(kind: TriggerKind, name: string, readItem: (item: Dirent) => LickFile[]): LickFile[] {
    try {
      const items = list(join(folder, name));
      const tooMany = { kind, file: name, fault: `Only the first ${MAX_TRIGGERS} files in it are read.` };
      return [...items.slice(0, MAX_TRIGGERS).flatMap(readItem), ...(items.length > MAX_TRIGGERS ? [tooMany] : [])];
    } catch (error) {
      return [{ kind, file: name, fault: `It cannot be read: ${messageOf(error)}.` }];
    }
  }

  return readFolder("fswatch", ".", (item) => {
    const { name } = item;
    const kind = (["fswatch", "webhook"] as const).find((kind) => FOLDERS[kind] === name);
    if (!kind || !item.isDirectory()) return [read(kind ?? "cron", name, item, name === "crontab")];
    return readFolder(kind, name, (inner) => [
      read(kind, `${name}/${inner.name}`, inner, inner.name.endsWith(".json")),
    ]);
  });
}

export function readDefinitions(files: LickFile[]): { definitions: Definition[]; problems: Problem[] } {
  const read = files.map(definitionsIn);
  return { definitions: read.flatMap((one) => one.definitions), problems: read.flatMap((one) => one.problems) };
}

function definitionsIn(found: LickFile): ReturnType<typeof readDefinitions> {
  const { kind, file } = found;
  const problem = (text: string) => ({ definitions: [], problems: [{ kind, file, text }] });
  if ("fault" in found) return problem(`${file}: ${found.fault}`);
  const { text } = found;
  if ((kind === "cron" ? /\0/ : /[\0\uFFFD]/).test(text))
    return problem(`${file}: It is not UTF-8 text. Save it as UTF-8.`);
  if (kind === "cron") {
    const { definitions, problems } = readCrontab(text);
    const past = definitions[MAX_TRIGGERS];
    if (past) problems.push({ kind, file, text: `${past.place}: Only the first ${MAX_TRIGGERS} schedules are used.` });
    return { definitions: definitions.slice(0, MAX_TRIGGERS), problems };
  }
  try {
    const targetLine = text.slice(0, Math.max(0, text.indexOf('"target"'))).split("\n").length;
    const named = {
      name: checkName(file.slice(file.indexOf("/") + 1, -".json".length)),
      place: `${file}, line ${targetLine}`,
    };
    const definition: Definition =
      kind === "fswatch"
        ? { kind, ...named, ...parseJsonFile(file, text, FILE_SCHEMAS.fswatch) }
        : { kind, ...named, ...parseJsonFile(file, text, FILE_SCHEMAS.webhook) };
    return { definitions: [definition], problems: [] };
  } catch (error) {
    const cause = messageOf(error);
    return problem(cause.startsWith(file) ? cause : `${file}: ${cause}`);
  }
}
