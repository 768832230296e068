import { ParlorError } from "../contract/errors.ts";
import { getAgent } from "../engine/agents.ts";
import type { Call } from "../engine/tool.ts";
import { narrows } from "../policy/allowed-commands.ts";
import type { Narrowing, Reach } from "../policy/narrow.ts";
import type { Policy } from "../policy/policy.ts";
import type { AgentRow } from "../store/agents.ts";
import type { ScoopContext } from "./context.ts";
import { mirroredPaths, ownFolder } from "./folder.ts";

/** The call that a request for approval would park. */
export type Asker = Pick<Call, "id" | "agent" | "run" | "ask" | "signal">;

export function narrowingOf({ core, home, scoops }: ScoopContext, agent: AgentRow): Narrowing | undefined {
  const scoop = scoops.get(agent.id);
  if (!scoop) return undefined;
  return {
    reach: scoop.brief.reach,
    cone: getAgent(core, scoop.cone),
    creator: scoop.startedBy === null ? undefined : getAgent(core, scoop.parent),
    ownFolder: ownFolder(home, scoop.id),
    readOnly: Object.values(mirroredPaths(home, scoop.id)),
  };
}

/** Returns the reach to give a scoop, and throws unless the agent itself has all of it. The network it may ask for. */
export async function demandWithin(context: ScoopContext, policy: Policy, reach: Reach, asker: Asker): Promise<Reach> {
  const { agent } = asker;
  const lacking = await policy.lacks(agent, reach);
  if (lacking) {
    throw new ParlorError(
      "refused",
      `You may not ${lacking.access} ${lacking.path} without asking, so a scoop of yours cannot be given it.`,
    );
  }
  const { commands } = policy.authority(agent);
  if (commands && !(reach.commands && narrows(reach.commands, commands))) {
    throw new ParlorError(
      "refused",
      `A scoop of yours can run only what you can: ${commands.join(", ") || "nothing"}.`,
    );
  }
  const networkIsLent = agent.mode === "full" || policy.authority(agent).network;
  if (reach.network && !networkIsLent) await approveNetwork(context, policy, asker);
  return { ...reach, networkIsLent };
}

/** One answer serves every scoop that the same reply starts. */
async function approveNetwork({ core }: ScoopContext, policy: Policy, asker: Asker): Promise<void> {
  const earlier = core.waits
    .ofSameReply(asker.id)
    .find(
      ({ question, answer }) => answer && question.kind === "approval" && question.action.type === "scoops",
    )?.answer;
  await policy.approve(earlier ? { ...asker, ask: async () => earlier } : asker, {
    kind: "approval",
    summary: "Start scoops that may use the network",
    reason: "With the network, they could send out anything that they can read.",
    action: { type: "scoops" },
    scopes: asker.agent.mode === "auto" ? [{ type: "network" }] : [],
  });
}
