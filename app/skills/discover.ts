import { readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../contract/errors.ts";
import { type Broken, rememberingReader } from "../roles/remembering-reader.ts";
import { isAbsent } from "../system-errors.ts";
import { parseSkillFile, type SkillFile } from "./skill-file.ts";

/** The folders looked at under one skills folder. */
const MAX_FOLDERS = 2_000;
/** Room for a cloned collection that sorts its skills into topics. */
const MAX_DEPTH = 4;

/** Finds skills under their real paths, which is where a fenced agent can read them. */
export function createSkillFinder() {
  const read = rememberingReader(parseSkillFile);

  return async function findIn(root: string): Promise<(SkillFile | Broken)[]> {
    const seen = new Set<string>();

    async function walk(folder: string, depth: number): Promise<(SkillFile | Broken)[]> {
      try {
        const real = await realpath(folder);
        if (seen.has(real) || seen.add(real).size > MAX_FOLDERS) return [];
        const entries = await readdir(real, { withFileTypes: true });
        const file = entries.find(({ name }) => name.toUpperCase() === "SKILL.MD");
        if (file && depth > 0) return await read(join(real, file.name));
        const inner = entries
          .filter((entry) => depth < MAX_DEPTH && !entry.isFile() && !/^(\.|node_modules$)/.test(entry.name))
          .sort((a, b) => (a.name < b.name ? -1 : 1))
          .map(({ name }) => walk(join(real, name), depth + 1));
        const misplaced = file ? [{ path: join(real, file.name), cause: "a skill needs a folder of its own" }] : [];
        return [...misplaced, ...(await Promise.all(inner)).flat()];
      } catch (error) {
        return isAbsent(error) ? [] : [{ path: folder, cause: messageOf(error) }];
      }
    }

    const found = await walk(root, 0);
    return seen.size > MAX_FOLDERS ? [...found, { path: root, cause: `it holds over ${MAX_FOLDERS} folders` }] : found;
  };
}
