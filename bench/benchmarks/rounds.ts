import { execFileSync } from "node:child_process";
import type { WireApi } from "../../app/contract/choices.ts";
import { median, type Sample } from "../benchmark.ts";
import { CONTENDERS, parlor } from "../contenders.ts";
import { startTimedModel, type TimedModel } from "../timed-model.ts";
import { createWorkspace, kill, peakMegabytes, SAMPLE } from "../workspace.ts";

const READ_ROUNDS = 1000;
const BASH_ROUNDS = 120;

function medianGap(model: TimedModel, from: number, to: number): number {
  return median(model.arrivals.slice(from, to + 1).map(({ gapMs }) => gapMs));
}

/** One conversation of 1,000 reads, killed while its last request is open. */
export async function* read(api: WireApi): AsyncIterable<Sample> {
  const reply = { calls: [{ name: "read", input: { path: SAMPLE.path } }] };
  for (const { name: contender, start, resume } of CONTENDERS) {
    using model = await startTimedModel(api, (index) => (index < READ_ROUNDS ? reply : undefined));
    await using workspace = createWorkspace();
    const startedAt = performance.now();
    const host = await start({ workspace, model });
    await model.arrival(READ_ROUNDS);
    model.demandInLastRequest(SAMPLE.marker, READ_ROUNDS);

    yield { contender, work: "2 KB `read` round, rounds 20–120", unit: "ms", value: medianGap(model, 20, 120) };
    yield { contender, work: "The same, rounds 900–1,000", unit: "ms", value: medianGap(model, 900, 1000) };
    yield { contender, work: "Peak memory, 1,000 rounds", unit: "MB", value: peakMegabytes(host) };
    const firstAt = (await model.arrival(0)).at;
    yield { contender, work: "Cold start to the first request", unit: "ms", value: firstAt - startedAt };
    if (!resume) continue;

    await kill(host);
    const restartedAt = performance.now();
    resume({ workspace, model });
    const { at } = await model.arrival(READ_ROUNDS + 1);
    model.demandInLastRequest(SAMPLE.marker, READ_ROUNDS);
    yield { contender, work: "Start after `kill -9`, to the resumed request", unit: "ms", value: at - restartedAt };
  }
}

export async function* bash(api: WireApi): AsyncIterable<Sample> {
  const reply = { calls: [{ name: "bash", input: { command: "echo answer-$((6 * 7))" } }] };
  for (const { name: contender, start } of CONTENDERS) {
    // The peers have no sandbox.
    for (const mode of contender === parlor.name ? ["full", "auto"] : ["full"]) {
      using model = await startTimedModel(api, (index) => (index < BASH_ROUNDS ? reply : undefined));
      await using workspace = createWorkspace();
      execFileSync("git", ["init", "--quiet"], { cwd: workspace.folder });
      await start({ workspace, model, settings: { mode } });
      await model.arrival(BASH_ROUNDS);
      model.demandInLastRequest("answer-42", BASH_ROUNDS);
      const work = mode === "full" ? "`bash` round, unsandboxed" : "`bash` round, sandboxed";
      yield { contender, work, unit: "ms", value: medianGap(model, 20, BASH_ROUNDS) };
    }
  }
}
