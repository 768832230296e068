import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Scope } from "../contract/pending.ts";
import type { Environment, Home } from "../home.ts";
import type { AgentRow } from "../store/agents.ts";
import { type Authority, grantedFolders } from "./authority.ts";
import { realThisTurn } from "./path-shortcuts.ts";
import { isInside, realOrSame } from "./paths.ts";

/** What an agent may touch when it was given less than a cone has. Paths are real ones. */
export interface Reach {
  visible: string[];
  writable: string[];
  /** Absent: any. */
  commands?: string[];
  network: boolean;
  /** Its creator had the network already, so nobody was asked, and it lasts only while the creator has it. */
  networkIsLent?: boolean;
}

export interface Narrowing {
  reach: Reach;
  /** Its cone. */
  cone: AgentRow;
  /** The agent whose authority it may never exceed; none if the user chose its reach. */
  creator: AgentRow | undefined;
  /** Its alone, so no creator needs to hold it first. */
  ownFolder: string;
  /** Inside that, and only Parlor's to write. */
  readOnly: string[];
}

const SYSTEM = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/sys", "/nix", "/snap"],
  ...["/System", "/Library", "/private/etc", "/private/var/db", "/private/var/select", "/Applications/Xcode.app"],
];
/** Where compilers and runtimes are installed for one user, and what Git needs to name an author. */
const IN_USER_HOME = [
  ...[".nvm", ".volta", ".bun", ".deno", ".pyenv", ".rbenv", ".rustup", ".cargo", ".sdkman", ".asdf", "go"],
  ...[".local/bin", ".local/lib", ".local/pipx", ".local/share/mise", ".local/share/uv", ".local/share/fnm"],
  ...[".gitconfig", ".config/git"],
];

/** What stays readable however little else is, so that the system's tools work. */
export function toolPaths(home: Home, env: Environment): string[] {
  const user = realOrSame(home.user);
  const onPath = (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isInside(realOrSame(folder), user));
  const paths = [...SYSTEM, ...IN_USER_HOME.map((name) => join(user, name)), ...onPath].filter(existsSync);
  // A link such as /bin is kept beside what it leads to.
  const named = paths.flatMap((path) => [
    join(realOrSame(dirname(path)), path.slice(dirname(path).length)),
    realOrSame(path),
  ]);
  return [...new Set([...named, realOrSame(home.bin)])];
}

const within = (roots: string[]) => (path: string) => roots.some((root) => isInside(root, path));

/**
 * Cuts an authority down to a reach, and that to what its creator has now: `outer`, unless nothing bounds it.
 * What the user has granted to the agent itself comes on top.
 */
export function narrow(
  usual: Authority,
  { reach, cone, ownFolder, readOnly }: Narrowing,
  outer: Authority | undefined,
  granted: Scope[],
  tools: string[],
): Authority {
  const own = realThisTurn(ownFolder);
  const coneFolder = realThisTurn(cone.folder);
  const kept = (paths: string[], bounds = ["/"]) =>
    // A link put in a path's place does not inherit its rights.
    paths.filter((path) => within([own, ...bounds])(path) && realThisTurn(path) === path);
  const planning = usual.mode === "plan";
  const visible = kept(
    [...reach.visible, ...reach.writable],
    outer && [...outer.readable, ...outer.writable, outer.outputs],
  );
  const writable = planning
    ? []
    : [...kept(reach.writable, outer && [...outer.writable, outer.temp]), ...grantedFolders(granted, "write")];
  const roots = outer?.surveyed ?? [coneFolder];
  // The cone's temp folder holds copies of its files, and caches that its commands run from.
  const sharesTemp = reach.writable.length > 0 && within(visible)(usual.folder) && usual.folder === coneFolder;
  const temp = join(dirname(usual.temp), hash("sha256", own).slice(0, 12));
  const network = reach.network && (!reach.networkIsLent || !outer || outer.network);
  return {
    ...usual,
    readable: [
      ...tools,
      ...visible,
      ...grantedFolders(granted, "read"),
      ...(planning ? grantedFolders(granted, "write") : []),
    ],
    writable,
    // What guards a path may be set further up, by the repository that holds it.
    surveyed: [...new Set(writable.map((path) => roots.find((root) => isInside(root, path)) ?? path))],
    readOnly: readOnly.map((path) => join(own, path.slice(ownFolder.length))),
    temp: sharesTemp ? (outer?.temp ?? usual.temp) : temp,
    commands: reach.commands,
    network: usual.network || (!planning && network),
    sees: visible,
  };
}
