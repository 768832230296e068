import type { WireApi } from "../../app/contract/choices.ts";
import type { Sample } from "../benchmark.ts";
import { CONTENDERS } from "../contenders.ts";
import { startTimedModel } from "../timed-model.ts";
import { cpuMs, createWorkspace, SAMPLE } from "../workspace.ts";

const DELTAS = 50_000;
const WORD = "word ";

/** The host's CPU time from one request to the next, when the reply between them streams a word at a time. */
export async function* deltas(api: WireApi): AsyncIterable<Sample> {
  const calls = [{ name: "read", input: { path: SAMPLE.path } }];
  const long = { text: WORD.repeat(DELTAS), chunkChars: WORD.length, calls };
  for (const { name: contender, start } of CONTENDERS) {
    const measured = Promise.withResolvers<typeof long>();
    // A short round comes first, so that loading the host's code is not counted.
    using model = await startTimedModel(api, (index) => [{ calls }, measured.promise][index]);
    await using workspace = createWorkspace();
    const host = await start({ workspace, model });
    await model.arrival(1);
    const beforeMs = cpuMs(host);
    measured.resolve(long);
    await model.arrival(2);
    const value = cpuMs(host) - beforeMs;
    model.demandInLastRequest(WORD, DELTAS - 1);
    yield { contender, work: "CPU for a reply of 50,000 deltas", unit: "ms", value, target: 1.5 };
  }
}
