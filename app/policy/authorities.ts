import type { Scope } from "../contract/pending.ts";
import type { Environment, Home } from "../home.ts";
import type { AgentRow } from "../store/agents.ts";
import { type Authority, authorityOf } from "./authority.ts";
import type { Grants } from "./grants.ts";
import { type Narrowing, narrow, toolPaths } from "./narrow.ts";
import { forThisTurn } from "./path-shortcuts.ts";
import { isInside } from "./paths.ts";

export type Authorities = ReturnType<typeof openAuthorities>;

/** Each agent's authority as it is now: from its mode and grants, its creator's, and what features lend it. */
export function openAuthorities(home: Home, env: Environment, grants: Grants) {
  let narrowingOf = (_: AgentRow): Narrowing | undefined => undefined;
  let instructionsOf = (_: AgentRow): string[] => [];
  // A cone's is needed for each of its scoops.
  const recall = forThisTurn<Authority>();
  let tools: string[] | undefined;

  /** `once` counts as granted, for one call. */
  function of(agent: AgentRow, once: Scope[] = []): Authority {
    const own = ownAuthority(agent, [...grants.scopesOf(agent.id), ...once]);
    const lent = instructionsOf(agent);
    // Whoever chose to work inside one of them means it to be changed.
    const guarded = lent.filter((path) => !isInside(path, own.folder));
    return { ...own, readable: [...own.readable, ...lent], readOnly: [...own.readOnly, ...guarded] };
  }

  function ownAuthority(agent: AgentRow, granted: Scope[]): Authority {
    const basis = JSON.stringify([agent.id, agent.mode, agent.folder, granted]);
    const usual = recall(basis, () => authorityOf(agent, granted, home));
    const narrowing = narrowingOf(agent);
    if (!narrowing) return usual;
    const { creator } = narrowing;
    tools ??= toolPaths(home, env);
    const outer = creator && creator.mode !== "full" ? ownAuthority(creator, grants.scopesOf(creator.id)) : undefined;
    return narrow(usual, narrowing, outer, granted, tools);
  }

  return {
    of,
    narrowingOf: (agent: AgentRow) => narrowingOf(agent),

    /** Sets which agents have less than a cone has. */
    narrowBy(narrowing: typeof narrowingOf): void {
      narrowingOf = narrowing;
    },

    /** Sets the real paths that an agent reads however little else it sees, and changes only with a yes. */
    lendInstructions(paths: typeof instructionsOf): void {
      instructionsOf = paths;
    },
  };
}
