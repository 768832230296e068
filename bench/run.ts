import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { WIRE_APIS, type WireApi } from "../app/contract/choices.ts";
import type { Benchmark, Sample } from "./benchmark.ts";
import { agent } from "./benchmarks/agent.ts";
import { atRest } from "./benchmarks/at-rest.ts";
import { crowd } from "./benchmarks/crowd.ts";
import { deltas } from "./benchmarks/deltas.ts";
import { fanOut } from "./benchmarks/fan-out.ts";
import { flood } from "./benchmarks/flood.ts";
import { heavyFiles, manyFiles } from "./benchmarks/heavy-files.ts";
import { history } from "./benchmarks/history.ts";
import { largeInputs } from "./benchmarks/large-inputs.ts";
import { watch, webhook } from "./benchmarks/licks.ts";
import { longPast } from "./benchmarks/long-past.ts";
import { programs } from "./benchmarks/programs.ts";
import { rewind } from "./benchmarks/rewind.ts";
import { bash, read } from "./benchmarks/rounds.ts";
import { screen } from "./benchmarks/screen.ts";
import { usage } from "./benchmarks/usage.ts";
import { window } from "./benchmarks/window.ts";
import { PEERS_FOLDER } from "./contenders.ts";
import { table } from "./table.ts";

/** These run in every wire format. */
const AGAINST_PEERS: Record<string, Benchmark> = { read, bash, "fan-out": fanOut, deltas, agent };

const FEATURES: Record<string, Benchmark> = {
  webhook,
  watch,
  usage,
  history,
  "large-inputs": largeInputs,
  rewind,
  programs,
  window,
  screen,
  "at-rest": atRest,
};

/** These have a table of their own: each step at the usual size and at a large one, and how long anything froze. */
const AT_SCALE: Record<string, Benchmark> = {
  "long-past": longPast,
  crowd,
  flood,
  "heavy-files": heavyFiles,
  "many-files": manyFiles,
};

const names = Object.keys({ ...AGAINST_PEERS, ...FEATURES, ...AT_SCALE });
const program = new Command("npm run bench --")
  .option("--features", "time the features instead of the table against the peers")
  .addOption(new Option("--only <names...>", "which benchmarks, of either kind").choices(names))
  .addOption(new Option("--api <formats...>", "which wire formats").choices(WIRE_APIS).default(WIRE_APIS))
  .option("--passes <count>", "how often each is run", Number, 3);
const options = program.parse().opts<{ features?: true; only?: string[]; api: WireApi[]; passes: number }>();
const { passes, only = Object.keys(options.features ? { ...FEATURES, ...AT_SCALE } : AGAINST_PEERS) } = options;

if (!existsSync(join(PEERS_FOLDER, "node_modules"))) {
  const install = spawnSync("npm ci --ignore-scripts", { cwd: PEERS_FOLDER, shell: true, stdio: ["ignore", 2, 2] });
  if (install.status !== 0) program.error("The peers could not be installed.");
}

async function printTable(title: string, benchmarks: Record<string, Benchmark>, api: WireApi): Promise<void> {
  const samples: Sample[] = [];
  for (const [name, benchmark] of Object.entries(benchmarks)) {
    if (!only.includes(name)) continue;
    for (let pass = 1; pass <= passes; pass++) {
      console.error(`${title}: ${name}, pass ${pass} of ${passes}`);
      for await (const sample of benchmark(api, pass)) samples.push(sample);
    }
  }
  if (samples.length > 0) console.log(`## ${title}\n\n${table(samples)}\n`);
}

for (const api of options.api) await printTable(api, AGAINST_PEERS, api);
await printTable("Features", FEATURES, "anthropic");
await printTable("At scale", AT_SCALE, "anthropic");
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`Medians of ${passes} interleaved passes. ${machine}, Node ${process.versions.node}.`);
