import { readdir } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import { globTest } from "../globs.ts";
import type { Home } from "../home.ts";
import type { Sight } from "../policy/sight.ts";
import { commonOptions, readRecords, startRipgrep } from "../tools/ripgrep.ts";
import { holdFolder } from "../tools/verified-open.ts";

/** The list of a slot's files is read at each use of it: this many take a few milliseconds. */
const MAX_FILES = 10_000;

/** Why a file was left out, as the model is told. */
export const LEFT_OUT = {
  binary: "binary",
  link: "links, which only load by their own path",
  ignored: "listed in .gitignore or empty folders; ignored: true loads them",
  unreadable: "unreadable",
  pages: "PDF pages that gave no text, such as scans",
};

export interface LeftOut {
  /** Relative to the folder. */
  name: string;
  why: keyof typeof LEFT_OUT;
}

export interface Selection {
  /** A real path, which `sight` has in view. */
  folder: string;
  /** Relative to the folder, and read as a shell would. Empty: everything. */
  glob: string;
  ignored: boolean;
  sight: Sight;
}

/** The files under a folder, in natural order, and what was passed over. What the agent may not see is in neither. */
export async function listFolder(home: Home, { folder, glob, ignored, sight }: Selection, signal: AbortSignal) {
  const wanted = glob ? globTest(glob) : () => true;
  // `logs/*.log` asks for the very files that .gitignore usually lists.
  const isShallow = glob !== "" && !/\/|\*\*/.test(glob);
  const options = [...(isShallow ? ["--max-depth=1"] : []), ...(isShallow || ignored ? ["--no-ignore"] : [])];
  const files = new Set<string>();
  const folders = new Set(["."]);

  const child = await startRipgrep([...commonOptions(folder), ...options, "--files", "--", "."], folder, home, sight);
  child.stdin.end();
  const { timedOut } = await readRecords(child, "\0", signal, (record) => {
    const name = record.slice(2);
    if (!sight.mayRead(join(folder, name))) return true;
    for (let above = dirname(name); !folders.has(above); above = dirname(above)) folders.add(above);
    if (wanted(name)) files.add(name);
    return files.size <= MAX_FILES;
  });
  if (timedOut || files.size > MAX_FILES)
    throw new ParlorError(
      "refused",
      `A slot holds at most ${MAX_FILES} files. Name a smaller folder or a narrower glob.`,
    );

  /** Ripgrep does not say what it passes over, so the folders that it entered are compared with its list. */
  async function passedOverIn(parent: string): Promise<LeftOut[]> {
    using held = holdFolder(join(folder, parent));
    const found: LeftOut[] = [];
    for (const entry of await readdir(held.at("."), { withFileTypes: true })) {
      const name = join(parent, entry.name);
      if (files.has(name) || folders.has(name) || entry.name === ".git" || !sight.mayRead(join(folder, name))) continue;
      if (entry.isDirectory() && !isShallow) {
        const isReadable = await readdir(held.at(entry.name)).then(Boolean, () => false);
        if (!isReadable || !ignored) found.push({ name: name + sep, why: isReadable ? "ignored" : "unreadable" });
      } else if (!entry.isDirectory() && wanted(name)) {
        found.push({ name, why: entry.isSymbolicLink() ? "link" : entry.isFile() ? "ignored" : "unreadable" });
      }
    }
    return found;
  }

  const leftOut: LeftOut[] = [];
  for (const name of folders) {
    signal.throwIfAborted();
    for (const one of await passedOverIn(name).catch((): LeftOut[] => [{ name, why: "unreadable" }])) leftOut.push(one);
  }
  return { files: [...files].sort(new Intl.Collator("en", { numeric: true }).compare), leftOut };
}
