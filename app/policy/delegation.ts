import { ParlorError } from "../contract/errors.ts";
import type { Approval } from "../contract/pending.ts";
import type { Home } from "../home.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Approve } from "./approvals.ts";
import type { Authorities } from "./authorities.ts";
import { decideCommand, decideFile } from "./decide.ts";
import { accessAt, isHidden } from "./fence.ts";
import { covers, type Grants } from "./grants.ts";
import type { Reach } from "./narrow.ts";
import type { Passes } from "./passes.ts";
import { isInside, realOrSame } from "./paths.ts";

interface DelegationOptions {
  home: Home;
  grants: Grants;
  authorities: Authorities;
  passes: Passes;
  askOrFindGrant: Approve;
}

/** Keeps an agent from having another do what it could not do itself. */
export function boundDelegation({ home, grants, authorities, passes, askOrFindGrant }: DelegationOptions) {
  const { narrowingOf } = authorities;

  /** Asks nobody and touches nothing. */
  function mayItself(agent: AgentRow, approval: Approval, fence = passes.fenceAtOnce(agent)): boolean {
    const { action } = approval;
    if (!fence || grants.scopesOf(agent.id).some((scope) => covers(scope, approval))) return true;
    try {
      if (action.type === "file") return !decideFile(fence, action, home);
      return action.type === "command" && !decideCommand(fence, action, home);
    } catch (error) {
      if (error instanceof ParlorError) return false;
      throw error;
    }
  }

  /** A yes from a cone holds only if its own fence, as the disk is now, would have let it through. */
  const approve: Approve = (call, approval) => {
    const ask: typeof call.ask = async (question) => {
      const answer = await call.ask(question);
      const cone = answer.allowed && answer.by === "agent" ? narrowingOf(call.agent)?.cone : undefined;
      if (!cone || mayItself(cone, approval, (await passes.passFor(cone, "change")).fence)) return answer;
      return { ...answer, allowed: false, text: "It is beyond its own authority too." };
    };
    // With the network it could fetch any page from its shell.
    const isCovered =
      approval.action.type === "fetch" &&
      approval.scopes.length > 0 &&
      narrowingOf(call.agent)?.reach.network &&
      authorities.of(call.agent).network;
    return isCovered
      ? Promise.resolve()
      : askOrFindGrant({ id: call.id, agent: call.agent, signal: call.signal, ask }, approval);
  };

  /** Whether its line of creators ends at the user before it comes to this agent or a cone. */
  function isUsersOwn(scoop: AgentRow, agent: AgentRow): boolean {
    const narrowing = scoop.id === agent.id ? undefined : narrowingOf(scoop);
    return narrowing !== undefined && (!narrowing.creator || isUsersOwn(narrowing.creator, agent));
  }

  return {
    mayItself,
    approve,

    /**
     * Whether the user gave this scoop something that the agent lacks, so that only the user may put it to work.
     * What an agent gave is bounded by that agent already.
     */
    outreaches(scoop: AgentRow, agent: AgentRow): boolean {
      const narrowing = narrowingOf(scoop);
      const fence =
        narrowing &&
        isUsersOwn(scoop, agent) &&
        passes.fenceAtOnce({ ...agent, mode: agent.mode === "full" ? "full" : "auto" });
      if (!fence) return false;
      const { reach, ownFolder } = narrowing;
      const accessTo = (paths: string[]) =>
        paths.flatMap((path) => (isInside(realOrSame(ownFolder), path) ? [] : accessAt(fence.rules, path)));
      return (
        (reach.network && !fence.authority.network) ||
        accessTo(reach.visible).some(isHidden) ||
        accessTo(reach.writable).some((access) => access !== "write")
      );
    },

    /** The first path in a reach that this agent could not itself use. Its mode is left aside: that governs both. */
    async lacks(agent: AgentRow, { visible, writable }: Reach) {
      if (agent.mode === "full") return undefined;
      const { fence } = await passes.passFor({ ...agent, mode: "auto" }, writable.length > 0 ? "change" : "read");
      const wanted = [
        ...visible.map((path) => ({ type: "file", access: "read", path }) as const),
        ...writable.map((path) => ({ type: "file", access: "write", path }) as const),
      ];
      return wanted.find((action) => fence && decideFile(fence, action, home));
    },
  };
}
