import { dirname } from "node:path";
import type { Home } from "../home.ts";
import type { Authority } from "./authority.ts";
import { realOnce, realThisTurn } from "./path-shortcuts.ts";
import { foldersOver, foldName, followLinks, isInside } from "./paths.ts";

/**
 * From the most open to the most closed. `guarded`: read-only inside something writable, because it runs later.
 * `none`: out of sight until the user agrees. `secret`: out of sight whatever they answer.
 */
const ACCESSES = ["read", "write", "guarded", "none", "secret"] as const;
export type Access = (typeof ACCESSES)[number];

export const isHidden = (access: Access) => access === "none" || access === "secret";

export interface Rule {
  path: string;
  access: Access;
}

export function rulesOf(access: Access, paths: string[]): Rule[] {
  return paths.map((path) => ({ path, access }));
}

/** An authority laid over the disk as it is now. File tools consult it, and sandboxes are built from it. */
export interface Fence {
  authority: Authority;
  /** Shortest path first. The innermost one that holds a path decides, except that nothing opens a secret. */
  rules: Rule[];
  /** A folder that stands for the temp folder, to commands and file tools alike. */
  tempAlias: string | undefined;
  /** The one socket from outside that commands can reach. */
  agentSocket: string;
}

/** What is the same for every agent of a host. */
export interface Surroundings {
  home: Home;
  /** Real paths: the very same list, for as long as it holds. */
  stores(): string[];
  /** The folders that Parlor's own commands run from. */
  program: string[];
  agentSocket: string;
}

/** The host's processes, with their environments, and its devices. A sandbox gets its own. */
export const KERNEL_FOLDERS = ["/proc", "/dev"];
const LINUX_RULES: Rule[] = [
  ...rulesOf("secret", KERNEL_FOLDERS),
  // The desktop's sockets are there, but so are removable disks and, on NixOS, the system itself.
  ...rulesOf("none", ["/run"]),
  ...rulesOf("read", ["/run/media", "/run/current-system", "/run/opengl-driver"]),
];
const SYSTEM_TEMP = "/tmp";
/** Two for each agent at work, at some 20 KB each. */
const MAX_FENCES_KEPT = 160;

/** `guarded` are the real paths of what runs later. Only a sandbox that mounts can give `/tmp` another meaning. */
type FenceOf = (authority: Authority, guarded: string[], mounts: boolean) => Fence;

/** The disk is consulted at every call, but an agent's rules are put in order again only when the answers differ. */
export function fenceBuilder(around: Surroundings): FenceOf {
  const built = new Map<string, { key: string; stores: string[]; fence: Fence }>();
  return (authority, guarded, mounts) => {
    const stores = around.stores();
    const resolver = process.platform === "linux" ? [realThisTurn("/etc/resolv.conf")] : [];
    const key = JSON.stringify([authority, guarded, mounts, resolver]);
    // Reads go without guards, and alternate with changes.
    const slot = `${authority.outputs} ${guarded.length > 0}`;
    const last = built.get(slot);
    if (last?.key === key && last.stores === stores) return last.fence;
    const fence = fenceOf(authority, { ...around, program: [...around.program, ...resolver] }, guarded, mounts);
    if (built.size >= MAX_FENCES_KEPT) built.clear();
    built.set(slot, { key, stores, fence });
    return fence;
  };
}

function fenceOf(authority: Authority, around: Surroundings, guarded: string[], mounts: boolean): Fence {
  const { readable, writable, temp, outputs } = authority;
  const agentSocket = realOnce(around.agentSocket);
  const linux = process.platform === "linux";
  const limits = inOrder([
    ...rulesOf("write", [...writable, temp]),
    ...rulesOf("none", [realOnce(around.home.root)]),
    ...rulesOf("secret", around.stores()),
    ...(linux ? LINUX_RULES : []),
  ]);
  const needed = [outputs, dirname(agentSocket), ...around.program];
  const seen = [...readable, ...needed].filter((path) => accessAt(limits, path) !== "write");
  const rules = [...limits, ...rulesOf("read", seen)];

  const aliased = mounts && !rules.some(({ path }) => path === SYSTEM_TEMP);
  if (aliased) {
    // What the agent was given below the real /tmp keeps its place, in a branch that is otherwise empty.
    const branches = new Set(rules.flatMap(({ path }) => /^\/tmp\/[^/]+/.exec(path) ?? []));
    rules.push(
      ...rulesOf(
        "none",
        [SYSTEM_TEMP, ...branches].filter((path) => !rules.some((rule) => rule.path === path)),
      ),
    );
  }
  // Commands have a say in what is guarded, by making links, so a guard only ever takes away.
  const unguarded = inOrder(rules);
  const guards = rulesOf(
    "guarded",
    [...guarded, ...authority.readOnly].filter((path) => accessAt(unguarded, path) === "write"),
  );
  return {
    authority,
    rules: inOrder([...unguarded, ...guards]),
    tempAlias: aliased ? SYSTEM_TEMP : undefined,
    agentSocket,
  };
}

/** The same fence, with more to read. */
export function alsoReading(fence: Fence, paths: string[]): Fence {
  const unseen = paths.filter((path) => accessAt(fence.rules, path) === "none");
  const kept = fence.rules.filter(({ path }) => !unseen.includes(path));
  return { ...fence, rules: inOrder([...kept, ...rulesOf("read", unseen)]) };
}

/** The real paths of the credential stores. */
export function storesIn({ rules }: Fence): string[] {
  return rules.flatMap(({ path, access }) => (access === "secret" && !KERNEL_FOLDERS.includes(path) ? path : []));
}

export function inOrder(rules: Rule[]): Rule[] {
  return rules.toSorted(
    (a, b) => a.path.length - b.path.length || ACCESSES.indexOf(a.access) - ACCESSES.indexOf(b.access),
  );
}

const indexes = new WeakMap<Rule[], Map<string, Rule>>();

/** Innermost first. A fence has some two hundred rules, so they are looked up by path, and frozen to keep that true. */
function rulesOver(rules: Rule[], path: string): Rule[] {
  const byPath = indexes.get(rules) ?? new Map(Object.freeze(rules).map((rule) => [foldName(rule.path), rule]));
  indexes.set(rules, byPath);
  const over: Rule[] = [];
  for (const folder of foldersOver(foldName(path))) {
    const rule = byPath.get(folder);
    if (rule) over.push(rule);
  }
  return over;
}

/** `path` is a real one. */
export function accessAt(rules: Rule[], path: string): Access {
  const over = rulesOver(rules, path);
  return over.some(({ access }) => access === "secret") ? "secret" : (over[0]?.access ?? "none");
}

/** The real path of the file that a fenced command would find at `path`. */
export function resolveIn({ rules, tempAlias, authority }: Fence, path: string): string {
  if (!tempAlias) return followLinks(path);
  return followLinks(path, (seen) => {
    const isAliased = isInside(tempAlias, seen) && rulesOver(rules, seen)[0]?.path === tempAlias;
    return isAliased ? authority.temp + seen.slice(tempAlias.length) : seen;
  });
}
