import type { Core } from "../engine/core.ts";
import type { Home } from "../home.ts";
import { hardLinksTo } from "../policy/credential-stores.ts";
import { isInside, realOrSame } from "../policy/paths.ts";
import type { Policy } from "../policy/policy.ts";
import { type Sight, sightOf } from "../policy/sight.ts";
import type { ScoopContext } from "../scoops/context.ts";
import type { AgentRow } from "../store/agents.ts";

/** All that one agent may be pointed at. */
export interface View extends Pick<ScoopContext, "scoops" | "requests"> {
  core: Core;
  home: Home;
  agent: AgentRow;
  sight: Sight;
}

export function viewOf({ core, home, scoops, requests }: ScoopContext, policy: Policy, agent: AgentRow): View {
  const sight = policy.sight(agent);
  return { core, home, scoops, requests, agent, sight: sight.fence ? sight : allButPrivate(home) };
}

/** Full access takes the fence away, but Parlor still hands nobody its own keys and database. */
function allButPrivate(home: Home): Sight {
  const hidden = realOrSame(home.private);
  const isSecretsLink = hardLinksTo(() => [hidden]);
  return { ...sightOf(undefined), isSecretsLink, mayRead: (path) => !isInside(hidden, path) };
}
