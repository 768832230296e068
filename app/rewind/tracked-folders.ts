import { join, sep } from "node:path";
import type { Environment, Home } from "../home.ts";
import { credentialStores } from "../policy/credential-stores.ts";
import { realOrSame } from "../policy/paths.ts";
import type { Policy } from "../policy/policy.ts";
import type { AgentRow } from "../store/agents.ts";
import { isWithin, toBytePath } from "./journal/byte-path.ts";

export type TrackedFolders = ReturnType<typeof trackedFolders>;

/** Where the journal looks: the folders that an agent may write, without its temp folder and without secrets. */
export function trackedFolders(policy: Policy, home: Home, env: Environment) {
  const known = new Map<string, { basis: string; folders: string[] }>();
  let hidden: { stores: string[]; paths: Set<string> } | undefined;

  const scoopFolders = toBytePath(join(realOrSame(home.root), "scoops", sep));
  /** The host writes these from its rows, also while a scoop's command runs. */
  const isMirror = (path: string) =>
    path.startsWith(scoopFolders) && /^[^\\/]+[\\/](metadata\.json|reports)$/.test(path.slice(scoopFolders.length));

  function secrets() {
    const stores = hidden?.stores ?? credentialStores(home, env)().map(toBytePath);
    hidden ??= { stores, paths: new Set([...stores, toBytePath(realOrSame(home.root))]) };
    return hidden;
  }

  return {
    /** Asked on the way down a tree, so only the top of a store has to answer. */
    isHidden: (path: string) => secrets().paths.has(path),
    isMirror,

    /** Resolving the paths takes longer than a capture, so it is done once in a run, and when a grant is added. */
    of(agent: AgentRow): string[] {
      const basis = JSON.stringify([agent.folder, agent.mode, policy.grants.scopesOf(agent.id)]);
      const last = known.get(agent.id);
      if (last?.basis === basis) return last.folders;
      const writable = policy.authority(agent).writable.map(toBytePath);
      const folders = writable.filter(
        // A repository's own files are never put back, also where they were granted by themselves.
        (folder) => !/[\\/]\.git($|[\\/])/i.test(folder) && !secrets().stores.some((store) => isWithin(store, folder)),
      );
      known.set(agent.id, { basis, folders });
      return folders;
    },

    isInUse: (agent: string) => known.has(agent),

    /** The agent's run has ended. Returns the folders that other runs still use. */
    release(agent: string): string[] {
      known.delete(agent);
      return [...known.values()].flatMap(({ folders }) => folders);
    },
  };
}
