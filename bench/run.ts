import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { WIRE_APIS, type WireApi } from "../app/contract/choices.ts";
import type { Benchmark, Sample } from "./benchmark.ts";
import { agent } from "./benchmarks/agent.ts";
import { fanOut } from "./benchmarks/fan-out.ts";
import { history } from "./benchmarks/history.ts";
import { watch, webhook } from "./benchmarks/licks.ts";
import { rewind } from "./benchmarks/rewind.ts";
import { bash, read } from "./benchmarks/rounds.ts";
import { usage } from "./benchmarks/usage.ts";
import { PEERS_FOLDER } from "./contenders.ts";
import { table } from "./table.ts";

const BENCHMARKS: Record<string, Benchmark> = {
  read,
  bash,
  webhook,
  watch,
  agent,
  usage,
  history,
  "fan-out": fanOut,
  rewind,
};

const program = new Command("npm run bench --")
  .addOption(new Option("--only <names...>", "which benchmarks").choices(Object.keys(BENCHMARKS)))
  .addOption(new Option("--api <format>", "the wire format").choices(WIRE_APIS).default("anthropic"))
  .option("--passes <count>", "how often each is run", Number, 3);
const { only, api, passes } = program.parse().opts<{ only?: string[]; api: WireApi; passes: number }>();

if (!existsSync(join(PEERS_FOLDER, "node_modules"))) {
  const install = spawnSync("npm ci --ignore-scripts", { cwd: PEERS_FOLDER, shell: true, stdio: ["ignore", 2, 2] });
  if (install.status !== 0) program.error("The peers could not be installed.");
}

const samples: Sample[] = [];
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (only && !only.includes(name)) continue;
  for (let pass = 1; pass <= passes; pass++) {
    console.error(`${name}, pass ${pass} of ${passes}`);
    for await (const sample of benchmark(api)) samples.push(sample);
  }
}

console.log(table(samples));
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`\nMedians of ${passes} interleaved passes, ${api} format. ${machine}, Node ${process.versions.node}.`);
