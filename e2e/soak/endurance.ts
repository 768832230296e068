// Keeps the built product busy with licks and scoops, and watches what it holds on to. Linux only.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { connectToHost } from "../../app/cli/connect.ts";
import { BUSY_SETTINGS, busyScript } from "./busy-script.ts";
import { megabytesOf, processesOf } from "./processes.ts";
import { startBuiltParlor } from "./victim.ts";

const EVENT_EVERY_MS = 1_000;
const SAMPLES = 30;
/** How much more the last third may hold than the middle one: the first is spent warming up. */
const LEEWAY = { megabytes: 10, descriptors: 4, processes: 2 };

type Usage = typeof LEEWAY;

/** Returns a sentence with the figures, or throws if any of them grew. */
export async function endure(minutes: number): Promise<string> {
  const counts = { requests: 0, scoops: 0 };
  await using parlor = await startBuiltParlor(busyScript(counts), BUSY_SETTINGS);
  const { pid, end } = await parlor.start();
  const { call, close } = await connectToHost(parlor.env);
  await call("host.open", {});
  await call("chat.open", { to: "cone" });
  await call("licks.saveSchedule", { name: "tick", schedule: "* * * * *" });
  await call("licks.saveWatch", { name: "notes", path: ".", glob: "*.md" });
  await call("licks.saveWebhook", { name: "ci" });
  const [hook] = (await call("licks.list", {})).webhooks;

  const samples: Usage[] = [];
  const startedAt = performance.now();
  let event = 0;
  for (; samples.length < SAMPLES; event++) {
    assert.equal((await fetch(hook?.url ?? "", { method: "POST", body: `Build ${event}` })).status, 202);
    writeFileSync(join(parlor.folder, `note-${event % 10}.md`), String(event));
    await delay(EVENT_EVERY_MS);
    parlor.model.requests.length = 0;
    if (performance.now() - startedAt < ((samples.length + 1) * minutes * 60_000) / SAMPLES) continue;
    samples.push({
      megabytes: megabytesOf(pid),
      descriptors: readdirSync(`/proc/${pid}/fd`).length,
      processes: processesOf(parlor.home).length,
    });
  }
  close();
  await end("SIGTERM");
  assert.deepEqual(parlor.model.rejected, []);
  assert.ok(counts.scoops > 0.9 * event, `The cone keeps up: ${counts.scoops} scoops for ${event} webhooks.`);

  const figures = (Object.keys(LEEWAY) as (keyof Usage)[]).map((what) => {
    // The least of each third, since a sample may fall in the middle of a scoop's work.
    const thirds = [0, 1, 2].map((third) => samples.slice((third * SAMPLES) / 3, ((third + 1) * SAMPLES) / 3));
    const [first = 0, middle = 0, last = 0] = thirds.map((some) =>
      Math.round(Math.min(...some.map((one) => one[what]))),
    );
    const figure = `${what} ${first}, ${middle}, ${last}`;
    assert.ok(last <= middle + LEEWAY[what], `It grew: ${figure}.`);
    return figure;
  });
  return `${minutes} minutes, ${counts.scoops} scoops, ${counts.requests} requests. By thirds: ${figures.join("; ")}.`;
}
