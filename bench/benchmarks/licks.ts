import { mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { connectToHost, type HostConnection } from "../../app/cli/connect.ts";
import type { WireApi } from "../../app/contract/choices.ts";
import { median, type Sample } from "../benchmark.ts";
import { serveParlor } from "../contenders.ts";
import { longestStallMs } from "../stalls.ts";
import { startTimedModel } from "../timed-model.ts";
import { cpuMs, createWorkspace, kill, peakMegabytes } from "../workspace.ts";

const WEBHOOKS = 100;
const FILES = 50_000;
const CHANGES = 10_000;
const FILES_PER_FOLDER = 100;
const IDLE_MS = 10_000;
const settings = { webhookPort: 0 };

const figure = (work: string, value: number, unit: Sample["unit"] = "ms") => ({
  contender: "Parlor",
  work,
  value,
  unit,
});

async function writeFiles(root: string, count: number, content: string): Promise<void> {
  for (let folder = 0; folder < count / FILES_PER_FOLDER; folder++) {
    mkdirSync(join(root, `${folder}`), { recursive: true });
    const paths = Array.from({ length: FILES_PER_FOLDER }, (_, file) => join(root, `${folder}`, `${file}.md`));
    await Promise.all(paths.map((path) => writeFile(path, content)));
  }
}

/** Times some work, and the slowest answer that a window would have had from the host meanwhile. */
async function timed(host: HostConnection, work: () => Promise<unknown>) {
  const startedAt = performance.now();
  const done = work().then(() => performance.now() - startedAt);
  return { slowestMs: await longestStallMs(host, done), tookMs: await done };
}

export async function* webhook(api: WireApi): AsyncIterable<Sample> {
  using model = await startTimedModel(api, () => ({ text: "Noted." }));
  await using workspace = createWorkspace();
  await serveParlor({ workspace, model, settings });
  const host = await connectToHost(workspace.env);
  await host.call("licks.saveWebhook", { name: "ci" });
  const url = (await host.call("licks.list", {})).webhooks[0]?.url ?? "";
  const toAnswer: number[] = [];
  const toRequest: number[] = [];
  for (let index = 0; index < WEBHOOKS; index++) {
    const sentAt = performance.now();
    await fetch(url, { method: "POST", body: "payload-".repeat(256), headers: { "webhook-id": `${index}` } });
    toAnswer.push(performance.now() - sentAt);
    toRequest.push((await model.arrival(index)).at - sentAt);
    while ((await host.call("cones.list", {})).cones[0]?.status === "working");
  }
  model.demandInLastRequest("webhook-id", WEBHOOKS);
  yield figure("2 KB webhook, to its 202", median(toAnswer));
  yield figure("The same, to the model's request", median(toRequest));
  host.close();
}

export async function* watch(api: WireApi): AsyncIterable<Sample> {
  using model = await startTimedModel(api, () => ({ text: "Noted." }));
  await using workspace = createWorkspace();
  const root = join(workspace.user, "notes");
  await writeFiles(root, FILES, "");
  const first = await serveParlor({ workspace, model, settings });
  let host = await connectToHost(workspace.env);
  const started = await timed(host, () => host.call("licks.saveWatch", { name: "notes", path: root }));
  yield figure("New watch on 50,000 files, until in force", started.tookMs);
  yield figure("Slowest answer to the window meanwhile", started.slowestMs);
  await host.call("licks.saveSchedule", { name: "yearly", schedule: "@yearly" });
  await host.call("licks.saveWebhook", { name: "ci" });

  await kill(first.child);
  const { child } = await serveParlor({ workspace, model, settings });
  host = await connectToHost(workspace.env);
  yield figure("Comparing them at the next start", (await timed(host, () => host.call("licks.list", {}))).tookMs);

  const delivered = async () => (await host.call("licks.log", {})).filter(({ fate }) => fate === "ran");
  let writtenAt = 0;
  const burst = await timed(host, async () => {
    await writeFiles(root, CHANGES, "changed");
    writtenAt = performance.now();
    while ((await delivered()).reduce((sum, { count }) => sum + count, 0) < CHANGES) await delay(10);
  });
  yield figure("10,000 changes, from the last to their delivery (500 ms debounce)", performance.now() - writtenAt);
  yield figure("Licks that they became", (await delivered()).length, "licks");
  yield figure("Slowest answer to the window during them", burst.slowestMs);
  yield figure("Peak memory with that watch", peakMegabytes(child), "MB");
  host.close();
  if (process.platform !== "linux") return;

  // The heap is tidied some seconds after a burst, which is not idling.
  await delay(2 * IDLE_MS);
  const before = cpuMs(child);
  await delay(IDLE_MS);
  yield figure("Idle CPU with a watch, a schedule and a webhook", (100 * (cpuMs(child) - before)) / IDLE_MS, "%");
}
