import manifest from "../../package.json" with { type: "json" };
import type { Core, Feature } from "../engine/core.ts";
import type { Outbox } from "./outbox.ts";

/** Restarts and upgrades. Each is told with whatever the agent does next, and starts nothing. */
export function hostFacts(core: Core, outbox: Outbox) {
  const reloads = outbox.channel("session-reload", { merges: true });
  const upgrades = outbox.channel("upgrade", { merges: true, survivesStop: true });
  const fact = { source: "parlor", quiet: true };

  const feature: Feature = {
    onResumed({ agent, state }) {
      const line = "Parlor was restarted while you were working. Carry on, and do not repeat what is already done.";
      if (state === "running") reloads.raise({ ...fact, agent, title: "Resumed after a restart", line });
    },
  };

  function tellOfUpgrade() {
    const before = core.facts.get("version");
    if (before === manifest.version) return;
    core.store.transaction(() => {
      core.facts.set("version", manifest.version);
      const line = `Parlor was updated from ${before} to ${manifest.version}.`;
      const talking = before === undefined ? [] : core.agents.cones().filter(({ head, archived }) => head && !archived);
      for (const { id } of talking) upgrades.raise({ ...fact, agent: id, title: `Parlor ${manifest.version}`, line });
    });
  }

  return { feature, tellOfUpgrade };
}
