import { execFileSync } from "node:child_process";
import type { WireApi } from "../../app/contract/choices.ts";
import { median, type Sample } from "../benchmark.ts";
import { CONTENDERS, parlor } from "../contenders.ts";
import { startTimedModel, type TimedModel } from "../timed-model.ts";
import { createWorkspace, kill, peakMegabytes, SAMPLE } from "../workspace.ts";

const EARLY_ROUNDS = 120;
const LONG_ROUNDS = 1000;
/** The peers need most of a minute for a long conversation, so later passes stop early. */
const LONG_PASSES = 2;

function medianGap(model: TimedModel, from: number, to: number): number {
  return median(model.arrivals.slice(from, to + 1).map(({ gapMs }) => gapMs));
}

/** One conversation of reads, killed while its last request is open. */
export async function* read(api: WireApi, pass: number): AsyncIterable<Sample> {
  const rounds = pass <= LONG_PASSES ? LONG_ROUNDS : EARLY_ROUNDS;
  const reply = { calls: [{ name: "read", input: { path: SAMPLE.path } }] };
  for (const { name: contender, start, resume } of CONTENDERS) {
    using model = await startTimedModel(api, (index) => (index < rounds ? reply : undefined));
    await using workspace = createWorkspace();
    const startedAt = performance.now();
    let host = await start({ workspace, model });
    await model.arrival(rounds);
    model.demandInLastRequest(SAMPLE.marker, rounds);

    const ms = (work: string, value: number, target?: number): Sample => ({
      contender,
      work,
      unit: "ms",
      value,
      target,
    });
    yield ms("2 KB `read` round, rounds 20–120", medianGap(model, 20, EARLY_ROUNDS), 2);
    yield ms("Cold start to the first request", (await model.arrival(0)).at - startedAt, 1);
    if (rounds < LONG_ROUNDS) continue;

    yield ms("2 KB `read` round, rounds 900–1,000", medianGap(model, 900, 1000), 4);
    yield { contender, work: "Peak memory, 1,000 rounds", unit: "MB", value: peakMegabytes(host), target: 2 };
    if (!resume) continue;

    for (const atOnce of [false, true]) {
      await kill(host);
      const next = model.arrivals.length;
      const restartedAt = performance.now();
      host = resume({ workspace, model }, atOnce);
      const tookMs = (await model.arrival(next)).at - restartedAt;
      model.demandInLastRequest(SAMPLE.marker, rounds);
      if (atOnce) yield ms("The same, with the peer's pause before a retry turned off", tookMs);
      else yield ms("Start after `kill -9`, to the resumed request", tookMs, 4);
    }
  }
}

export async function* bash(api: WireApi): AsyncIterable<Sample> {
  const reply = { calls: [{ name: "bash", input: { command: "echo answer-$((6 * 7))" } }] };
  for (const { name: contender, start } of CONTENDERS) {
    const modes = contender === parlor.name ? ["full", "auto"] : ["full"];
    for (const mode of modes) {
      using model = await startTimedModel(api, (index) => (index < EARLY_ROUNDS ? reply : undefined));
      await using workspace = createWorkspace();
      execFileSync("git", ["init", "--quiet"], { cwd: workspace.folder });
      await start({ workspace, model, settings: { mode } });
      await model.arrival(EARLY_ROUNDS);
      model.demandInLastRequest("answer-42", EARLY_ROUNDS);
      const sample = { contender, unit: "ms", value: medianGap(model, 20, EARLY_ROUNDS) } as const;
      if (mode === "full") yield { ...sample, work: "`bash` round, mode `full`", target: 2 };
      if (mode === modes.at(-1)) yield { ...sample, work: "`bash` round, sandboxed (the others' are not)", target: 1 };
    }
  }
}
