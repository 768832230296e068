import type { Core, Feature } from "../engine/core.ts";
import type { Environment, Home } from "../home.ts";
import { openSandbox } from "../shell/sandbox.ts";
import type { AgentRow } from "../store/agents.ts";
import { programFolders } from "../terminals/shims.ts";
import { type Approve, approver, keepGrants } from "./approvals.ts";
import { openAuthorities } from "./authorities.ts";
import { credentialStores } from "./credential-stores.ts";
import { boundDelegation } from "./delegation.ts";
import { openGrants } from "./grants.ts";
import { openPasses, type Pass, type Purpose } from "./passes.ts";
import { realOrSame } from "./paths.ts";
import { describeFence } from "./prompt.ts";
import { sightOf } from "./sight.ts";
import type { Notify } from "./survey.ts";
import { keepSurveys } from "./surveys.ts";

export interface PolicyOptions extends Pick<Core, "store" | "events" | "clock" | "waits"> {
  home: Home;
  env: Environment;
  agentSocket: string;
  notify: Notify;
}

export type Policy = ReturnType<typeof openPolicy>;

/** Who may read, write and run what. */
export function openPolicy(options: PolicyOptions) {
  const { home, env, events, agentSocket, notify } = options;
  const grants = openGrants(options);
  const authorities = openAuthorities(home, env, grants);
  const sandbox = openSandbox(home, env, (state) => events.toHost({ type: "sandbox", sandbox: state }));
  const surveys = keepSurveys(home, notify);
  // An AppImage or a checkout may lie below /tmp, which the fence hides.
  const program = programFolders(env).map(realOrSame);
  const around = { home, agentSocket, program, stores: credentialStores(home, env) };
  const passes = openPasses({ home, around, authorities, sandbox, surveys });
  const delegation = boundDelegation({ home, grants, authorities, passes, askOrFindGrant: approver(options, grants) });

  return {
    ...delegation,
    grants,
    sandbox,
    authority: authorities.of,
    narrowBy: authorities.narrowBy,
    lendInstructions: authorities.lendInstructions,

    feature: {
      ...keepGrants(grants),
      sections: (agent) => ({ fence: describeFence(authorities.of(agent), sandbox.state().works) }),
    } satisfies Feature,

    /** For what Parlor reads on an agent's behalf, where nobody can be asked. It sees no more than a tool would. */
    sight: (agent: AgentRow) => sightOf(passes.fenceAtOnce(agent)),

    /** Runs a call inside its agent's fence, asking for whatever lies beyond it. */
    within: <Result>(call: Parameters<Approve>[0], purpose: Purpose, attempt: (pass: Pass) => Promise<Result>) =>
      passes.untilApproved(call, purpose, attempt, (approval) => delegation.approve(call, approval)),

    async close(): Promise<void> {
      await Promise.all([sandbox.close(), surveys.close()]);
    },
  };
}
