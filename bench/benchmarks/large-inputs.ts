import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { connectToHost } from "../../app/cli/connect.ts";
import type { WireApi } from "../../app/contract/choices.ts";
import { BYTES_PER_TOKEN } from "../../app/engine/size.ts";
import { ripgrepPath } from "../../app/tools/ripgrep.ts";
import { median, medianMs, type Sample } from "../benchmark.ts";
import { parlor, serveParlor } from "../contenders.ts";
import { megabyteOfLog } from "../content.ts";
import { longestStallMs } from "../stalls.ts";
import { startTimedModel } from "../timed-model.ts";
import { createWorkspace, peakMegabytes } from "../workspace.ts";

const REPEATS = 5;
const SEARCHES = [
  { what: "a rare word", pattern: "walrus", perMb: 1 },
  { what: "a pattern on one line in eight", pattern: String.raw`ERROR .* after \d+ ms`, perMb: 2_048 },
];

/** A tool's time is the host's whole share of its round: from the model's reply to the next request. */
export async function* largeInputs(api: WireApi): AsyncIterable<Sample> {
  const calls = [
    { name: "env_load", input: { path: "~/big.log" } },
    { name: "env_chunk", input: { slot: "big.log", maxChars: 2_000 } },
    { name: "env_grep", input: { slot: "big.log", pattern: "." } },
    ...SEARCHES.flatMap(({ pattern }) =>
      Array(REPEATS).fill({ name: "env_grep", input: { slot: "big.log", pattern } }),
    ),
  ];
  for (const megabytes of [20, 200]) {
    const sample = (work: string, value: number, unit: Sample["unit"] = "ms"): Sample => {
      return { contender: parlor.name, work: `${megabytes} MB: ${work}`, value, unit };
    };
    using model = await startTimedModel(api, (index) => (calls[index] ? { calls: [calls[index]] } : { text: "Done." }));
    await using workspace = createWorkspace();
    // Outside the working folder, of which the rewind journal would take a copy meanwhile.
    const path = join(workspace.user, "big.log");
    for (let index = 0; index < megabytes; index++) appendFileSync(path, megabyteOfLog(index));
    const { child } = await serveParlor({ workspace, model });
    const host = await connectToHost(workspace.env);

    const { input } = await host.call("agent.send", { text: "Go" });
    await model.arrival(0);
    const stallMs = await longestStallMs(host, model.arrival(3));
    await host.call("input.wait", { input });
    const [loadMs = Number.NaN, , , ...searchesMs] = model.arrivals.slice(1).map(({ gapMs }) => gapMs);
    yield sample("`env_load`", loadMs);
    yield sample("the host's longest stall, in loading, chunking and searching", stallMs);
    yield sample("the host's peak memory", peakMegabytes(child), "MB");

    for (const { what, pattern, perMb } of SEARCHES) {
      model.demandInLastRequest(`${perMb * megabytes} matching lines`, REPEATS);
      const ours = sample(`\`env_grep\` for ${what}`, median(searchesMs.splice(0, REPEATS)));
      const bare = async () => promisify(execFile)(await ripgrepPath(), ["--no-config", "--count", pattern, path]);
      yield { ...ours, target: 0.5 };
      yield { ...ours, contender: "`rg --count`", value: await medianMs(bare, REPEATS) };
    }
  }
  yield* promptSize(api);
}

/** The whole of a first request, by Parlor's own estimate, which is on the high side. */
async function* promptSize(api: WireApi): AsyncIterable<Sample> {
  const loading = { calls: [{ name: "load_tools", input: { group: "large-inputs" } }] };
  using model = await startTimedModel(api, (index) => (index === 0 ? loading : undefined));
  await using workspace = createWorkspace();
  await parlor.start({ workspace, model });
  const works = ["Default system prompt and tools (limit: 6,000)", "The same with `large-inputs` loaded"];
  for (const [index, work] of works.entries()) {
    const { bytes } = await model.arrival(index);
    yield { contender: parlor.name, work, unit: "tokens", value: bytes / BYTES_PER_TOKEN };
  }
}
