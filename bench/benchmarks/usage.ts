import { mkdirSync } from "node:fs";
import { localDay } from "../../app/budgets/local-day.ts";
import { connectToHost } from "../../app/cli/connect.ts";
import type { WireApi } from "../../app/contract/choices.ts";
import { type Home, locateHome } from "../../app/home.ts";
import { openStore } from "../../app/store/store.ts";
import { usageTable } from "../../app/store/usage.ts";
import { medianMs, type Sample } from "../benchmark.ts";
import { serveParlor } from "../contenders.ts";
import { startTimedModel } from "../timed-model.ts";
import { createWorkspace } from "../workspace.ts";

const REQUESTS = 1_000_000;
const DAYS = 365;

/** A year of twenty cones, five models and ten lick sources, all busy every day. */
function spendAYear(home: Home): void {
  mkdirSync(home.private, { recursive: true });
  const store = openStore({ file: home.database, onEffectError() {} });
  const usage = usageTable(store);
  const tokens = {
    input: 40_000,
    cacheRead: 36_000,
    cacheWrite: 2_000,
    output: 400,
    usd: 0.04,
    assumedUsd: 0,
    estimated: 0,
  } as const;
  const days = Array.from({ length: DAYS }, (_, index) => localDay(Date.now(), DAYS - index));
  store.transaction(() => {
    for (let index = 0; index < REQUESTS; index++) {
      const [agent, run] = [`cone-${index % 20}`, Math.floor(index / 10)];
      usage.insert(
        { ...tokens, agent, run, root: run, at: 0, model: `bench/${index % 5}`, origin: `cron:${index % 10}` },
        {
          day: days[Math.floor((index * DAYS) / REQUESTS)] ?? "",
          agentName: agent,
          cone: { id: agent, name: agent },
          tookMs: 1,
        },
      );
    }
  });
  store.close();
}

export async function* usage(api: WireApi): AsyncIterable<Sample> {
  using model = await startTimedModel(api, () => undefined);
  await using workspace = createWorkspace();
  spendAYear(locateHome(workspace.env));
  await serveParlor({ workspace, model });
  const host = await connectToHost(workspace.env);
  const queries = {
    "The Usage page's 90 days, of a million requests": () => host.call("usage.report", { days: 90 }),
    "`cost --all`, of the same": () => host.call("usage.cost", { all: true }),
  };
  for (const [work, query] of Object.entries(queries)) {
    yield { contender: "Parlor", work, unit: "ms", value: await medianMs(query) };
  }
  host.close();
}
