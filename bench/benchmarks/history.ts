import { statSync } from "node:fs";
import { connectToHost } from "../../app/cli/connect.ts";
import type { WireApi } from "../../app/contract/choices.ts";
import { locateHome } from "../../app/home.ts";
import { writeHistory } from "../../e2e/support/long-history.ts";
import { medianMs, type Sample } from "../benchmark.ts";
import { serveParlor } from "../contenders.ts";
import { sourceCuts } from "../content.ts";
import { startTimedModel } from "../timed-model.ts";
import { createWorkspace, kill, peakMegabytes } from "../workspace.ts";

const ROUNDS = 100;
const NEEDLE = { round: 3, text: "The walrus is kept in 北京." };

/** One cone with a long past. Only the first search, which has all of it to index, should depend on its length. */
export async function* history(api: WireApi): AsyncIterable<Sample> {
  for (const entries of [10_000, 100_000]) {
    const sample = (work: string, value: number, unit: Sample["unit"] = "ms"): Sample => {
      return { contender: "Parlor", work: `${entries.toLocaleString("en")} entries: ${work}`, value, unit };
    };
    const reply = { calls: [{ name: "read", input: { path: "file-0.txt" } }] };
    using model = await startTimedModel(api, (index) => (index < ROUNDS ? reply : undefined));
    await using workspace = createWorkspace();
    const { database } = locateHome(workspace.env);
    const start = async () => ({
      ...(await serveParlor({ workspace, model })),
      ...(await connectToHost(workspace.env)),
    });

    let host = await start();
    await kill(host.child);
    const cuts = sourceCuts();
    writeHistory({ database, entries, resultOf: (round) => (round === NEEDLE.round ? NEEDLE.text : cuts(round)) });
    const unindexedBytes = statSync(database).size;
    host = await start();
    const search = async (query: string) => (await host.call("search.find", { query })).hits;
    yield sample("the first search, which indexes them all", await medianMs(() => search("walrus"), 1));
    yield sample(
      "the index, against the rest of the database",
      100 * (statSync(database).size / unindexedBytes - 1),
      "%",
    );
    await kill(host.child);

    host = await start();
    yield sample("opening the cone", await medianMs(() => host.call("chat.open", { to: "cone" })));
    const [oldest] = await search("walrus");
    if (oldest?.excerpt !== NEEDLE.text) throw new Error("The search did not find what was planted.");
    const place = { to: "cone", entry: oldest.entry };
    const jump = () =>
      Promise.all([host.call("chat.page", { to: "cone", from: place.entry }), host.call("chat.after", place)]);
    yield sample("jumping to one of the oldest", await medianMs(jump));
    const queries = {
      "a rare word": "walrus",
      "one Chinese character": "京",
      "a common word": "const",
      "three scattered words": "signal entry throw",
    };
    for (const [what, query] of Object.entries(queries))
      yield sample(`searching for ${what}`, await medianMs(() => search(query)));
    await kill(host.child);

    host = await start();
    await host.call("chat.open", { to: "cone" });
    await host.call("agent.send", { text: "Go" });
    await model.arrival(ROUNDS);
    yield sample(`peak memory, opening it and running ${ROUNDS} rounds`, peakMegabytes(host.child), "MB");
  }
}
