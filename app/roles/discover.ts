import { readdir } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import * as z from "zod";
import { messageOf } from "../contract/errors.ts";
import { isAbsent } from "../system-errors.ts";
import { type Broken, rememberingReader } from "./remembering-reader.ts";
import type { Definition } from "./role.ts";
import { parseRoleFile } from "./role-file.ts";

/** The files and folders looked at under one roles folder. Also ends a loop of links. */
const MAX_ENTRIES = 2_000;
const MAX_DEPTH = 4;

const NOT_A_ROLE = /^(readme|license|changelog|contributing|agents|claude|skill|.*\.chain)\.md$/i;

const named = z.object({ agents: z.union([z.string().transform((one) => [one]), z.array(z.string())]).optional() });
const manifestSchema = z.object({
  "pi-subagents": named.optional(),
  pi: z.object({ subagents: named.optional() }).optional(),
});

function foldersNamedBy(path: string, text: string): string[] {
  if (!text.includes("subagents")) return [];
  const { data } = manifestSchema.safeParse(JSON.parse(text));
  if (!data) throw new Error('its "agents" must be a list of folders');
  const root = resolve(path, "..");
  const folders = [...(data["pi-subagents"]?.agents ?? []), ...(data.pi?.subagents?.agents ?? [])];
  const outside = folders.find((folder) => /^\.\.($|[\\/])/.test(relative(root, resolve(root, folder))));
  if (outside) throw new Error(`${outside} is outside the package`);
  return [...new Set(folders.map((folder) => resolve(root, folder)))];
}

/** Finds role files. When nothing has changed, that costs a listing for each folder and a `stat` for each file. */
export function createDiscovery() {
  const readRole = rememberingReader(parseRoleFile);
  const readManifest = rememberingReader(foldersNamedBy);

  async function inFolder(root: string, isNamed = false): Promise<(Definition | Broken)[]> {
    const found: (Definition | Broken)[] = [];
    const folders = [{ folder: root, depth: 0 }];
    let seen = 0;
    for (const { folder, depth } of folders) {
      const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
        if (!isAbsent(error)) found.push({ path: folder, cause: messageOf(error) });
        else if (isNamed && depth === 0) found.push({ path: root, cause: "a package names it, but it is no folder" });
        return [];
      });
      seen += entries.length;
      if (seen > MAX_ENTRIES) return [...found, { path: root, cause: `it holds more than ${MAX_ENTRIES} files` }];
      const files: string[] = [];
      for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const path = join(folder, entry.name);
        if (/^(\.|node_modules$)/.test(entry.name) || NOT_A_ROLE.test(entry.name)) continue;
        if (/\.md$/i.test(entry.name)) files.push(path);
        else if (!entry.isFile() && depth < MAX_DEPTH) folders.push({ folder: path, depth: depth + 1 });
      }
      found.push(...(await Promise.all(files.map(readRole))).flat());
    }
    return found;
  }

  async function packagesIn(modules: string): Promise<string[]> {
    const names = (await readdir(modules).catch(() => [])).filter((name) => !name.startsWith(".")).sort();
    const nested = names.map((name) =>
      name.startsWith("@") ? packagesIn(join(modules, name)) : [join(modules, name)],
    );
    return (await Promise.all(nested)).flat();
  }

  /** One list for each folder that a package names. */
  async function inPackages(modules: string): Promise<(Definition | Broken)[][]> {
    const manifests = (await packagesIn(modules)).map((root) => readManifest(join(root, "package.json")));
    const folders = (await Promise.all(manifests)).flat(2);
    return Promise.all(folders.map((folder) => (typeof folder === "string" ? inFolder(folder, true) : [folder])));
  }

  return { inFolder, inPackages };
}
