import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { WireApi } from "../../app/contract/choices.ts";
import { loading, logOf, running } from "../../e2e/support/programs.ts";
import type { Sample } from "../benchmark.ts";
import { parlor } from "../contenders.ts";
import { startTimedModel } from "../timed-model.ts";
import { createWorkspace, peakMegabytes } from "../workspace.ts";

const MEGABYTE = logOf(10_000);
/** What a 32,000-token window takes. */
const PIECE_CHARS = 50_000;

/** A `map` over a whole log, from its first piece's request to its result. The model answers at once. */
export async function* programs(api: WireApi): AsyncIterable<Sample> {
  const contender = parlor.name;
  for (const megabytes of [20, 200]) {
    const pieces = (megabytes * MEGABYTE.length) / PIECE_CHARS;
    const plan = running(
      { op: "chunk", from: "log", maxChars: PIECE_CHARS },
      { op: "map", prompt: "Find the faults." },
    );
    using model = await startTimedModel(api, (index) => {
      if (index === 0) return { calls: [loading("big.log"), plan] };
      return index <= pieces ? { text: "Nothing unusual was served." } : undefined;
    });
    await using workspace = createWorkspace();
    for (let n = 0; n < megabytes; n++) appendFileSync(join(workspace.folder, "big.log"), MEGABYTE);

    const host = await parlor.start({ workspace, model, settings: { programs: { maxCalls: pieces } } });
    const value = ((await model.arrival(pieces + 1)).at - (await model.arrival(1)).at) / pieces;
    model.demandInLastRequest(`Read ${pieces} of ${pieces} pieces`, 1);
    yield { contender, work: `A program over ${megabytes} MB, for each 50 KB piece`, unit: "ms", value };
    yield { contender, work: `Peak memory, a program over ${megabytes} MB`, unit: "MB", value: peakMegabytes(host) };
  }
}
