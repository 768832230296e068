import { constants } from "node:fs";
import { lstat, open, readdir, realpath, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import { formatBytes } from "../contract/format-bytes.ts";
import type { Home } from "../home.ts";
import { syncFolder } from "../store/write-atomically.ts";
import { isAbsent } from "../system-errors.ts";
import { isTemporary, replaceFile, temporaryBeside } from "../tools/replace-file.ts";
import { NO_LINKS } from "../tools/verified-open.ts";

// The only files that a refinement touches: `skills/<name>/SKILL.md` in the home, and never through a link.

/** The Agent Skills format's own rule. It leaves no way to spell a path. */
const NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;
/** Both versions are kept for each refinement. */
const MAX_SKILL_BYTES = 64 * 1024;

const refuse = (sentence: string) => new ParlorError("refused", sentence);

function unlessAbsent(error: unknown): undefined {
  if (!isAbsent(error)) throw error;
}

async function skillPath(home: Home, name: string): Promise<string> {
  if (!NAME.test(name)) throw refuse("A skill's name is up to 64 lower-case letters, digits and dashes, never a path.");
  const root = join(await realpath(home.root), "skills");
  const path = join(root, name, "SKILL.md");
  for (const step of [root, dirname(path), path]) {
    const found = await lstat(step).catch(unlessAbsent);
    const isPlain = !found || (step === path ? found.isFile() && found.nlink === 1 : found.isDirectory());
    if (!isPlain) throw refuse(`${step} is a link, or not what a skill has there, so no refinement may touch it.`);
  }
  return path;
}

/** Its text is null if there is no such file. */
export async function readSkill(home: Home, name: string) {
  const path = await skillPath(home, name);
  await using file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | NO_LINKS).catch(unlessAbsent);
  if (!file) return { path, text: null, original: undefined };
  const original = await file.stat({ bigint: true });
  if (original.size > MAX_SKILL_BYTES)
    throw refuse(`${path} is over ${formatBytes(MAX_SKILL_BYTES)}, too long to refine.`);
  const bytes = await file.readFile();
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw refuse(`${path} is not UTF-8, so it cannot be refined.`);
  return { path, text, original };
}

/** False, with nothing changed, if the file does not hold `from`. */
export async function swapSkill(home: Home, name: string, from: string | null, to: string | null): Promise<boolean> {
  const { path, text, original } = await readSkill(home, name);
  if (text !== from) return false;
  if (to !== null) return replaceFile({ path, temporary: temporaryBeside(path), content: Buffer.from(to), original });
  await rm(path);
  await syncFolder(dirname(path));
  await tidySkill(home, name);
  return true;
}

/** Removes what a write that was cut short leaves, and the folder if nothing else is in it. */
export async function tidySkill(home: Home, name: string): Promise<void> {
  const folder = dirname(await skillPath(home, name));
  const names = await readdir(folder).catch(unlessAbsent);
  for (const leftover of names?.filter(isTemporary) ?? []) await rm(join(folder, leftover));
  if (names?.every(isTemporary)) await rmdir(folder);
}
