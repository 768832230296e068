import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import {
  type Access,
  accessAt,
  type Fence,
  inOrder,
  isHidden,
  KERNEL_FOLDERS,
  type Rule,
  rulesOf,
} from "../policy/fence.ts";
import { realIfPresent } from "../policy/path-shortcuts.ts";
import { isInside } from "../policy/paths.ts";
import { type Look, whileUnchanged } from "../policy/while-unchanged.ts";
import { attempt, codeOf } from "../system-errors.ts";

/** Each entry is a mount, at about a quarter of a millisecond a sandbox. A fuller home folder is masked instead. */
const MAX_HOME_ENTRIES = 300;
/** One for each agent that runs commands. Making one anew takes a few milliseconds. */
const MAX_PLANS_KEPT = 128;

export interface Mounts {
  /** For bubblewrap. A number stands for the descriptor of that entry of `held`. */
  args: (string | number)[];
  /** Paths that a running command could swap for a link, so they are opened and verified first. */
  held: string[];
  /** Differs whenever a sandbox built earlier no longer matches the disk: a mount goes with the file it was put on. */
  identity: string;
}

/** Turns fences into mounts, which are worked out anew only when the fence or the disk under it has changed. */
export function mountPlanner(userHome: string): (fence: Fence) => Mounts {
  const plans = new Map<string, ReturnType<typeof whileUnchanged<Mounts>>>();
  const spelled = new WeakMap<Rule[], string>();
  const spell = (rules: Rule[]) => rules.map(({ path, access }) => access + path).join("\0");
  return (fence) => {
    const { outputs } = fence.authority;
    const keep = plans.get(outputs) ?? whileUnchanged<Mounts>();
    if (plans.size >= MAX_PLANS_KEPT) plans.clear();
    plans.set(outputs, keep);
    const sockets = socketsIn(fence);
    const rules = spelled.get(fence.rules) ?? spell(fence.rules);
    spelled.set(fence.rules, rules);
    const key = `${rules}\0${spell(sockets)}`;
    return keep(key, (look) => mountsFor(fence, [...withHomeRebuilt(fence.rules, userHome, look), ...sockets], look));
  };
}

/** Nothing is mounted on a path that is absent, since that would create it. */
function mountsFor(fence: Fence, wanted: Rule[], look: Look): Mounts {
  const args: Mounts["args"] = [];
  const held: string[] = [];
  const inodes: number[] = [];
  const placed: Rule[] = [];
  // A root that is not shown is bubblewrap's own, where a write would seem to succeed.
  const sealed = accessAt(fence.rules, "/") === "none" ? ["/"] : [];
  const rules = inOrder([...wanted, ...shutFolders(wanted)]);
  const present = [...new Map(rules.map((rule) => [rule.path, rule])).values()].flatMap((rule) => {
    const stats = look.at(rule.path);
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
    const outer = accessAt(
      placed.filter((rule) => isInside(rule.path, path)),
      path,
    );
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

/** A protected path behind a folder without permissions looks absent, and a command could give them back. */
function shutFolders(rules: Rule[]): Rule[] {
  function isOutOfReach(path: string): boolean {
    try {
      lstatSync(path, { throwIfNoEntry: false });
      return false;
    } catch (error) {
      return codeOf(error) === "EACCES";
    }
  }
  const shutAbove = (path: string): string => (isOutOfReach(path) ? shutAbove(dirname(path)) : path);
  const unreachable = rules.filter(({ path, access }) => access !== "read" && isOutOfReach(path));
  return rulesOf(
    "secret",
    unreachable.map(({ path }) => shutAbove(path)),
  );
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
function withHomeRebuilt(rules: Rule[], home: string, look: Look): Rule[] {
  look.into(home);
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
