import type { Feature } from "../engine/core.ts";
import { beginStopping } from "../engine/runs.ts";
import { describeRoles } from "../roles/prompt.ts";
import { offersSome, offersTool } from "../roles/tools.ts";
import type { AgentRow } from "../store/agents.ts";
import { isOpen } from "../store/runs.ts";
import { narrowingOf } from "./authority.ts";
import type { ScoopContext } from "./context.ts";
import { openDoings } from "./doings.ts";
import { fileReport, mirrorScoop, ownFolder } from "./folder.ts";
import { CONES_ONLY } from "./given-tools.ts";
import { dropScoop } from "./life.ts";
import { openOrders, type Suppliers } from "./orders.ts";
import { DELEGATING, scoopSections } from "./prompt.ts";
import { reopenRequests } from "./reopening.ts";
import { continueRequest, reportRun, reportWithdrawn } from "./reports.ts";
import { requestRows } from "./request-rows.ts";
import { handleOf, scoopRows } from "./scoop-rows.ts";
import { sudoRequests } from "./sudo.ts";
import { scoopTools } from "./tools.ts";
import { waitRows } from "./wait-rows.ts";
import { endWaitIfDue, watchDeadlines } from "./waits.ts";

export type Scoops = ReturnType<typeof openScoops>;

/** Scoops, their requests, reports and waits. Open it before the engine resumes. */
export function openScoops(parts: Pick<ScoopContext, "core" | "home" | "outbox">, suppliers: Suppliers) {
  const { core, home, outbox } = parts;
  const context: ScoopContext = {
    ...parts,
    channels: {
      notify: outbox.channel("scoop-notify", { survivesStop: true }),
      wait: outbox.channel("scoop-wait", { survivesStop: true }),
    },
    scoops: scoopRows(core),
    requests: requestRows(core.store),
    waits: waitRows(core.store),
    outreaches: suppliers.policy.outreaches,
    sprinkles: { openOf: () => [] },
  };
  const { scoops, requests, waits } = context;
  const orders = openOrders(context, suppliers);
  const doings = openDoings(core);
  const deadlines = watchDeadlines(context);
  const tools = scoopTools(context, orders, suppliers.policy, deadlines.rearm);

  function releaseWaiters(scoop: string) {
    for (const wait of waits.on(scoop)) endWaitIfDue(context, wait);
  }

  const feature: Feature = {
    tools: ({ cone }) => (cone === null ? tools : []),

    withholds({ id }) {
      const brief = scoops.get(id)?.brief;
      // A summary or a cut result tells any agent that has tools to recall.
      const tools = brief?.tools?.length ? [...brief.tools, "recall"] : brief?.tools;
      return brief && ((tool) => CONES_ONLY.test(tool) || !offersTool({ tools }, tool));
    },

    omits: ({ id }) => (scoops.get(id)?.brief.minimal ? ["skills", "memories", "project-notes"] : undefined),

    isUnattended: ({ id }) => scoops.get(id)?.brief.noEscalate === true,

    async sections({ id, folder }) {
      const scoop = scoops.get(id);
      if (scoop) return scoopSections(context, scoop);
      return { delegating: DELEGATING, roles: describeRoles((await suppliers.roles.list(folder)).roles) };
    },

    describe({ id, head, run }) {
      const scoop = scoops.get(id);
      if (!scoop) return undefined;
      const { cone, parent, state, depth, muted, brief } = scoop;
      const facts = { cone, parent, state, oneShot: depth > 0, muted: muted === 1, role: brief.role?.name ?? null };
      const restsSince = head === null || isOpen(core.runs.get(run)) ? undefined : core.entries.get(head).at;
      return { scoop: { ...facts, restsSince, handle: handleOf(id), ownFolder: ownFolder(home, id) } };
    },

    onPlaced(input) {
      if (scoops.get(input.agent)) continueRequest(context, input);
    },

    onReopened(run) {
      const scoop = scoops.get(run.agent);
      if (!scoop) return;
      reopenRequests(context, scoop, run);
      core.store.afterCommit(deadlines.rearm);
    },

    onRunEnded(run) {
      const scoop = scoops.get(run.agent);
      if (!scoop) return;
      reportRun(context, scoop, run);
      releaseWaiters(scoop.id);
      core.store.afterCommit(() => core.wake(scoop.parent));
    },

    onWithdrawn({ agent, id }) {
      const scoop = scoops.get(agent);
      if (!scoop) return;
      reportWithdrawn(context, scoop, id);
      releaseWaiters(scoop.id);
    },

    background: {
      /** Lasting scoops stay live. Nobody is woken to hear of what they stopped themselves. */
      stop(agent) {
        waits.hush(agent);
        for (const oneShot of scoops.oneShotsOf(agent)) {
          if (scoops.get(oneShot.id)?.state === "live") dropScoop(context, { agent }, oneShot);
        }
        for (const { id } of scoops.live(agent).filter(({ depth }) => depth === 0)) {
          for (const request of requests.open(id)) requests.update(request.id, { quiet: 1 });
          for (const work of core.features.all("background")) work.stop(id);
          beginStopping(core, id);
        }
      },
      isRunning: (agent) => core.runs.open().some((run) => scoops.get(run.agent)?.parent === agent),
    },
  };

  core.features.add(feature, sudoRequests(context, suppliers.policy));
  suppliers.policy.narrowBy((agent) => narrowingOf(context, agent));
  outbox.routeBy((agent) => {
    const scoop = scoops.get(agent);
    return scoop && scoop.state !== "live" ? scoop.cone : agent;
  });
  for (const scoop of scoops.everyLive()) mirrorScoop(context, scoop);
  for (const report of requests.unfiled()) fileReport(context, report);
  deadlines.rearm();

  return {
    context,
    orders,
    roles: suppliers.roles,
    /** Whether an agent may have any MCP tool that begins so. */
    mayHave: ({ id, cone }: AgentRow, prefix: string) => {
      const scoop = cone === null ? undefined : scoops.get(id);
      return !scoop || offersSome(scoop.brief.tools, prefix);
    },
    onWait: deadlines.rearm,
    doings,
    close() {
      deadlines.close();
      doings.close();
    },
  };
}
