import { existsSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { onDisk } from "./byte-path.ts";
import { isDenied, statsOf } from "./disk.ts";

/** Far beyond any real list of patterns, and still quick to compile. */
const MAX_RULES_BYTES = 256 * 1024;

/** Git's patterns that hold in a folder, the weightiest first, each with the folder that it is relative to. */
export type Rules = readonly { folder: string; patterns: Ignore; onlyFolders?: true }[];

/** A change to one of these names changes what is ignored beside and below it. */
export const RULE_NAMES = [".gitignore", ".git"];

const compile = (text: string) => ignore({ ignorecase: false, allowRelativePaths: true }).add(text);

/** Installed packages are left out even where nothing says so. `!node_modules` takes that back. */
const builtIn = (folder: string): Rules => [{ folder, patterns: compile("node_modules/"), onlyFolders: true }];

function readRules(folder: string, file: string): Rules {
  const path = onDisk(join(folder, file));
  try {
    const stats = statsOf(path);
    if (!stats?.isFile() || stats.size > MAX_RULES_BYTES) return [];
    return [{ folder, patterns: compile(readFileSync(path, "latin1").replace(/^\xef\xbb\xbf/, "")) }];
  } catch (error) {
    if (isDenied(error)) return [];
    throw error;
  }
}

/** A repository starts afresh. `has` says whether the folder holds a name. */
export function rulesIn(folder: string, above: Rules, has: (name: string) => boolean): Rules {
  const base = has(".git") ? [...readRules(folder, ".git/info/exclude"), ...builtIn(folder)] : above;
  return has(".gitignore") ? [...readRules(folder, ".gitignore"), ...base] : base;
}

/** What a folder inherits from the repository around it. One that is itself ignored there inherits nothing. */
export function rulesAbove(root: string): Rules {
  const holds = (folder: string) => (name: string) => existsSync(onDisk(join(folder, name)));
  const way: string[] = [];
  for (let folder = root; !holds(folder)(".git"); way.unshift(folder)) {
    if (folder === dirname(folder)) return builtIn(root);
    folder = dirname(folder);
  }
  const rules = way.reduce<Rules>((above, folder) => rulesIn(folder, above, holds(folder)), []);
  return rules.length === 0 || isIgnored(rules, root, true) ? builtIn(root) : rules;
}

export function isIgnored(rules: Rules, path: string, isFolder: boolean): boolean {
  for (const { folder, patterns, onlyFolders } of rules) {
    if (onlyFolders && !isFolder) continue;
    const inside = path.slice(folder.length + 1).replaceAll(sep, "/");
    const { ignored, unignored } = patterns.test(isFolder ? `${inside}/` : inside);
    if (ignored || unignored) return ignored;
  }
  return false;
}
