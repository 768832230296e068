import { execFile } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { cp, symlink } from "node:fs/promises";
import { delimiter, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import ignore from "ignore";
import { ROOT } from "../../scripts/folders.ts";

/** Copies what a fresh clone would hold, as it is now. It asks Git nothing, so a source archive does as well. */
export async function copyWorkTree(to: string): Promise<void> {
  const ignored = ignore()
    .add(readFileSync(join(ROOT, ".gitignore"), "utf8"))
    .add([".git", "node_modules"]);
  const nameOf = (path: string) =>
    relative(ROOT, path).replaceAll(sep, "/") + (statSync(path, { throwIfNoEntry: false })?.isDirectory() ? "/" : "");
  await cp(ROOT, to, { recursive: true, filter: (path) => path === ROOT || !ignored.ignores(nameOf(path)) });
}

/** Saves the copy an install of its own. Building and `npm pack` only read there. */
export function lendPackages(copy: string): Promise<void> {
  return symlink(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
}

/** PATH as it was before npm put the project's programs on it, so that `node` is the system's. */
export const SYSTEM_PATH = (process.env.PATH ?? "")
  .split(delimiter)
  .filter((folder) => !folder.includes("node_modules"))
  .join(delimiter);

/** Runs a program as the user's own shell would, with their npm settings and cache. Returns what it printed. */
export async function runAsUser(cwd: string, program: string, ...args: string[]): Promise<string> {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|PARLOR_|FORCE_COLOR)/.test(name));
  const env = { ...Object.fromEntries(own), PATH: SYSTEM_PATH };
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}
