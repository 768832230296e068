import type { WireApi } from "../../app/contract/choices.ts";
import type { Sample } from "../benchmark.ts";
import { floor, parlor, piDurable } from "../contenders.ts";
import { startTimedModel } from "../timed-model.ts";
import { createWorkspace, peakMegabytes, SAMPLE } from "../workspace.ts";

const AGENTS = 64;
const ROUNDS = 10;

/** From a host's first request until every agent has sent its tenth result. Parlor's includes starting the scoops. */
export async function* fanOut(api: WireApi): AsyncIterable<Sample> {
  const spawns = Array.from({ length: AGENTS }, (_, n) => ({
    name: "scoop_scoop",
    input: { name: `s${n}`, prompt: "Go" },
  }));
  const settings = { subagents: { maxLiveScoops: AGENTS } };
  for (const { name: contender, start } of [parlor, piDurable, floor]) {
    const finished = Promise.withResolvers<number>();
    let left = AGENTS;
    using model = await startTimedModel(api, (index, body) => {
      const text = body();
      if (text.includes("scoop_scoop")) return index === 0 ? { calls: spawns } : undefined;
      if (text.split(SAMPLE.marker).length <= ROUNDS)
        return { calls: [{ name: "read", input: { path: SAMPLE.path } }] };
      if (--left === 0) finished.resolve(performance.now());
      // One is left open, so that the host is still there to be measured.
      return left > 0 ? { text: "Done." } : undefined;
    });
    await using workspace = createWorkspace();
    const host = await start({ workspace, model, conversations: AGENTS, settings });
    const value = (await finished.promise) - (await model.arrival(0)).at;
    yield { contender, work: `${AGENTS} agents × ${ROUNDS} \`read\` rounds`, unit: "ms", value, target: 4 };
    yield { contender, work: `Peak memory, ${AGENTS} agents`, unit: "MB", value: peakMegabytes(host), target: 2 };
  }
}
