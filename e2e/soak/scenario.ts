// A person who uses everything once. Like any careful client, they ask again when a crash leaves them unsure.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../../app/contract/client.ts";
import type { Entry } from "../../app/contract/entries.ts";
import { exportParts } from "../../app/contract/export.ts";
import { within } from "../../app/deadline.ts";
import type { Responder } from "../scripted-model/index.ts";
import { checkPromises } from "./promises.ts";
import { PIECES, SCOOPS, scenarioScript } from "./script.ts";
import type { Victim } from "./victim.ts";

/** Far longer than the whole scenario takes. Silence for this long means that something was lost. */
const STUCK_MS = 60_000;

/** Plays the scenario to its end, checks every promise, and returns how often the host died. */
export async function survive(start: (respond: Responder) => Promise<Victim>): Promise<number> {
  const steered = Promise.withResolvers<void>();
  const victim = await start(scenarioScript(steered.promise));
  try {
    const entries = await play(victim, steered.resolve);
    const deaths = await victim.spare();
    await victim.quit();
    await checkPromises(victim, entries, deaths);
    return deaths;
  } finally {
    await victim.dispose();
  }
}

export async function play(victim: Victim, onSteered: () => void): Promise<Record<string, Entry[]>> {
  const { folder } = victim;

  async function surely<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (Object(error).code !== "disconnected") throw error;
        await victim.alive();
      }
    }
  }
  const call: Client["call"] = (name, input) => surely(() => victim.call(name, input));
  const send = (text: string, delivery?: "follow-up") => call("agent.send", { text, delivery, requestId: text });
  const entriesOf = async (to = "cone"): Promise<Entry[]> =>
    JSON.parse((await Array.fromAsync(exportParts(call, to, "json"))).join("")).entries;
  const hasLick = async (channel: string) =>
    (await entriesOf()).some((entry) => entry.kind === "lick" && entry.lick.channel === channel);

  /** Answers whatever is asked, until all are at rest and `isDone`. */
  async function attend(what: string, isDone: () => Promise<boolean>): Promise<void> {
    for (;;) {
      const changed = victim.changed();
      const done = await isDone();
      const { agents, pending } = await call("host.open", {});
      if (done && agents.every(({ status }) => status !== "working")) return;
      const asked = pending.find(({ question: { kind } }) => kind === "approval" || kind === "question");
      const answer = asked && { id: asked.id, allowed: true, text: asked.question.kind === "question" ? "Mint" : "" };
      // Not `surely`: a second look says whether it was settled.
      if (answer) await victim.call("pending.settle", answer).catch(victim.alive);
      else if (await isStuck(changed)) {
        const story = (await entriesOf()).map((entry) => JSON.stringify(entry).slice(0, 300)).join("\n");
        throw new Error(`Nothing more happens, and ${what} is not done:\n${story}`);
      }
    }
  }

  /** A sender that delivers twice, and again whenever it gets no answer. */
  async function deliverWebhook(): Promise<void> {
    for (let accepted = 0; accepted < 2; ) {
      const [hook] = (await call("licks.list", {})).webhooks;
      const request = { method: "POST", body: "Build failed", headers: { "idempotency-key": "build-1" } };
      const response = await fetch(hook?.url ?? "", request).catch(() => undefined);
      if (response?.status === 202) accepted++;
      else await victim.alive();
    }
  }

  for (const name of ["pieces", "inbox"]) mkdirSync(join(folder, name));
  for (const piece of PIECES) writeFileSync(join(folder, "pieces", piece), `I am ${piece}\n`);
  await call("licks.saveWebhook", { name: "ci" });
  await call("licks.saveWatch", { name: "inbox", path: "inbox", debounce: 100 });
  await call("licks.list", {});

  await send("Task: job");
  await send("A steer");
  await send("A follow-up", "follow-up");
  onSteered();
  await deliverWebhook();
  writeFileSync(join(folder, "inbox/invoice.txt"), "Pay me");
  await attend("the job", async () => (await hasLick("fswatch")) && (await hasLick("scoop-wait")));

  await call("context.compact", {});
  await send("Task: blunder");
  await attend("the blunder", () => hasLick("scoop-notify"));
  const blunder = (await entriesOf()).find((entry) => entry.kind === "user" && entry.text === "Task: blunder")?.id;
  await surely(async () => {
    if (!(await entriesOf()).some(({ id }) => id === blunder)) return;
    const { files } = await victim.call("rewind.preview", { entry: blunder });
    await victim.call("rewind.apply", { entry: blunder, take: files.map(({ key }) => key) });
  });

  await call("input.wait", await send("Task: last").then(({ input }) => ({ input })));
  const agents = ["cone", ...SCOOPS.map((name) => `scoop:${name}`)];
  return Object.fromEntries(await Promise.all(agents.map(async (id) => [id, await entriesOf(id)])));
}

async function isStuck(changed: Promise<unknown>): Promise<boolean> {
  return (
    (await within(
      STUCK_MS,
      changed.then(() => "changed"),
    )) === undefined
  );
}
