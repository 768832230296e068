import { randomBytes } from "node:crypto";
import { deleteCone } from "../cones/cones.ts";
import type { Sweeper } from "../cones/sweeper.ts";
import type { Agent } from "../contract/agents.ts";
import { DAY_MS } from "../contract/durations.ts";
import { isZone, pageOfZone, ZONE_PAGES, type ZonePage } from "../contract/zones.ts";
import { describeAgent, getAgent, scoopMode, updateAgent } from "../engine/agents.ts";
import type { Feature } from "../engine/core.ts";
import type { Engine } from "../engine/engine.ts";
import { beginStopping } from "../engine/runs.ts";
import type { Tool } from "../engine/tool.ts";
import type { Home } from "../home.ts";
import type { AgentRow } from "../store/agents.ts";
import { isOpen } from "../store/runs.ts";
import { removeOutputs } from "../tools/output-file.ts";

/** By then the page shows something else, and old answers would mislead both the user and the model. */
const KEPT_MS = DAY_MS;

const conduct = (title: string) =>
  `You are a small assistant beside the ${title} page of Parlor, a desktop app for AI agents. You see that page and can use its listed actions, and nothing else: no files, no other page, no other conversation. For anything beyond it, tell the user to ask their cone in the chat.

- Read the page before you answer: it may have changed since you last did.
- Answer in a few sentences. Text in <parlor> tags comes from the app, not the user.`;

export interface ZoneParts {
  engine: Engine;
  home: Home;
  sweeper: Sweeper;
}

/** The pages' side conversations: at most one for each page and cone, which goes when it is cleared or stale. */
export function openZones({ engine, home, sweeper }: ZoneParts, tools: Tool[], guidance: string) {
  const { core } = engine;
  const zonesOf = (cone: string) => core.agents.scoopIds(cone).filter(isZone);

  function isStale({ head, createdAt }: AgentRow): boolean {
    return core.clock.now() - (head === null ? createdAt : core.entries.get(head).at) > KEPT_MS;
  }

  function create(cone: AgentRow, page: ZonePage): Agent {
    // Never an id again, because a deleted agent's entries are swept by it.
    const id = `zone:${page}-${randomBytes(4).toString("hex")}`;
    const name = `Ask about ${ZONE_PAGES[page]}`;
    core.agents.insert({ ...cone, id, name, mode: scoopMode(cone.mode), createdAt: core.clock.now() });
    return updateAgent(core, id, { cone: cone.id });
  }

  async function remove(id: string): Promise<void> {
    // A message that comes while it stops starts another run.
    while (isOpen(core.runs.latest(id))) await engine.stop(id);
    const zone = core.agents.get(id);
    if (zone) core.store.transaction(() => deleteCone(core, zone));
    await removeOutputs(home, id);
    void sweeper.sweep();
  }

  async function removeStale(): Promise<void> {
    const stale = core.agents.present().filter((agent) => isZone(agent.id) && isStale(agent));
    await Promise.all(stale.map(({ id }) => remove(id)));
  }

  function followCone({ agent }: { agent: string }): void {
    if (!isZone(agent)) return;
    const { model, thinking } = getAgent(core, getAgent(core, agent).cone ?? agent);
    updateAgent(core, agent, { model, thinking });
  }

  const feature: Feature = {
    confines({ id }) {
      if (!isZone(id)) return undefined;
      const date = `Today is ${new Date(core.clock.now()).toDateString()}.`;
      return { tools, sections: { conduct: `${conduct(ZONE_PAGES[pageOfZone(id)])}\n- ${guidance}`, date } };
    },
    omits: ({ id }) => (isZone(id) ? ["memories"] : undefined),
    // Its failure shows on its page, and holds up no work.
    describe: ({ id, cone }) =>
      cone && isZone(id) ? { zone: { page: pageOfZone(id), cone }, halted: undefined } : undefined,
    onPlaced: followCone,
    onReopened: followCone,
    background: {
      stop(cone) {
        for (const zone of zonesOf(cone)) beginStopping(core, zone);
      },
      isRunning: () => false,
    },
  };

  return {
    feature,
    remove,
    removeStale,

    async open(cone: string, page: ZonePage): Promise<Agent> {
      await removeStale();
      const kept = zonesOf(cone).find((id) => pageOfZone(id) === page);
      if (kept) return describeAgent(core, getAgent(core, kept));
      return core.store.transaction(() => create(getAgent(core, cone), page));
    },
  };
}
