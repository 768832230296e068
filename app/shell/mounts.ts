import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { type Access, accessAt, type Fence, inOrder, isHidden, KERNEL_FOLDERS, type Rule } from "../policy/fence.ts";
import { isInside, realIfPresent } from "../policy/paths.ts";
import { attempt } from "./process-table.ts";

/** Each entry is a mount, at about a quarter of a millisecond a sandbox. A fuller home folder is masked instead. */
const MAX_HOME_ENTRIES = 300;

export interface Mounts {
  /** For bubblewrap. A number stands for the descriptor of that entry of `held`. */
  args: (string | number)[];
  /** Paths that a running command could swap for a link, so they are opened and verified first. */
  held: string[];
  /** Differs whenever a sandbox built earlier no longer matches the disk: a mount goes with the file it was put on. */
  identity: string;
}

/** Turns a fence into mounts. Nothing is mounted on a path that is absent, since that would create it. */
export function mountsFor(fence: Fence, userHome: string): Mounts {
  const args: Mounts["args"] = [];
  const held: string[] = [];
  const inodes: number[] = [];
  const placed: Rule[] = [];
  const sealed: string[] = [];
  const rules = inOrder([...withHomeRebuilt(fence.rules, userHome), ...socketsIn(fence)]);
  const present = [...new Map(rules.map((rule) => [rule.path, rule])).values()].flatMap((rule) => {
    const stats = attempt(() => lstatSync(rule.path, { throwIfNoEntry: false }));
    return stats ? { ...rule, stats } : [];
  });

  function bind(option: "--bind" | "--ro-bind", path: string, contested: boolean) {
    if (contested) args.push(`${option}-fd`, held.push(path) - 1, path);
    else args.push(option, path, path);
  }

  /**
   * A protected path would be lost by renaming a folder above it, and a folder that is a mount point cannot be
   * renamed. These mounts are then covered, so that files still move in and out of such folders.
   */
  function pinFoldersIn(root: string) {
    const pins = new Set<string>();
    for (const { path } of present.filter(({ path }) => path !== root && isInside(root, path))) {
      for (let folder = dirname(path); folder !== root; folder = dirname(folder)) {
        if (accessAt(rules, folder) === "write") pins.add(folder);
      }
    }
    if (pins.size > 0) bind("--ro-bind", root, true);
    for (const folder of [...pins].sort()) bind("--ro-bind", folder, true);
  }

  function place({ path, access, stats }: Rule & { stats: Stats }, outer: Access) {
    if (stats.isSymbolicLink()) {
      const target = outer === "none" && access === "read" && attempt(() => readlinkSync(path));
      if (target) args.push("--symlink", target, path);
    } else if (access === "write") {
      pinFoldersIn(path);
      bind("--bind", path, true);
    } else if (!isHidden(access)) bind("--ro-bind", path, outer !== "none");
    else if (!stats.isDirectory()) args.push("--ro-bind", "/dev/null", path);
    else {
      args.push("--tmpfs", path);
      sealed.push(path);
    }
  }

  for (const rule of present) {
    const { path, access } = rule;
    const outer = accessAt(placed, path);
    const isAlias = path === fence.tempAlias;
    // Below the alias lies the temp folder, where whatever is not covered could be changed.
    const shows = dirname(path) === fence.tempAlias || differs(access, outer);
    if (KERNEL_FOLDERS.includes(path)) args.push(`--${path.slice(1)}`, path);
    else if (isAlias) args.push("--bind", fence.authority.temp, path);
    else if (outer === "secret" || !shows) continue;
    else place(rule, outer);
    placed.push(rule);
    inodes.push(rule.stats.ino, rule.stats.birthtimeMs);
  }
  args.push(...sealed.flatMap((path) => ["--remount-ro", path]));
  return { args, held, identity: JSON.stringify([args, held, inodes]) };
}

function differs(access: Access, outer: Access): boolean {
  if (access === "secret") return outer !== "none";
  if (access === "read") return outer === "none";
  return access !== outer;
}

/**
 * A mask comes off when its file is replaced from outside, as shells do with their history, and a secret that is
 * yet to be made cannot be masked at all. So a home folder that is only read starts empty, and gets back the rest.
 */
function withHomeRebuilt(rules: Rule[], home: string): Rule[] {
  const names = accessAt(rules, home) === "read" && home !== "/" ? attempt(() => readdirSync(home)) : undefined;
  if (!names || names.length > MAX_HOME_ENTRIES) return rules;
  const entries = names.map((name): Rule => ({ path: join(home, name), access: "read" }));
  return [...rules, { path: home, access: "none" }, ...entries];
}

/** A socket answers even on a read-only disk, so each one that is in use outside is masked. */
function socketsIn({ rules, agentSocket }: Fence): Rule[] {
  const table = attempt(() => readFileSync("/proc/net/unix", "utf8")) ?? "";
  const named = new Set(table.match(/(?<=\d )\/.*/g));
  return [...named]
    .filter((path) => !isHidden(accessAt(rules, path)))
    .map(realIfPresent)
    .filter(
      (path) =>
        path !== agentSocket && !rules.some((rule) => rule.path === path) && attempt(() => lstatSync(path).isSocket()),
    )
    .map((path) => ({ path, access: "secret" }));
}
