import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { WireApi } from "../../app/contract/choices.ts";
import { locateHome } from "../../app/home.ts";
import { send } from "../../e2e/support/window.ts";
import { median, type Sample } from "../benchmark.ts";
import { launchBrowser, newPage } from "../browser.ts";
import { parlor, serveParlor } from "../contenders.ts";
import { startTimedModel } from "../timed-model.ts";
import { createWorkspace } from "../workspace.ts";

const REPEATS = 11;
const SCHEDULES = 20;

const repeated = (name: string, input: (index: number) => object = () => ({})) =>
  Array.from({ length: REPEATS }, (_, index) => ({ name, input: input(index) }));

const PHASES = [
  { work: "`read_screen` of the chat page", calls: repeated("read_screen") },
  { calls: [{ name: "navigate", input: { page: "licks" } }] },
  { work: `\`read_screen\` of ${SCHEDULES} schedules`, calls: repeated("read_screen") },
  { calls: [{ name: "act", input: { steps: [{ name: "new schedule" }] } }] },
  {
    work: "An action, until it has settled and is reported",
    calls: repeated("act", (index) => ({ steps: [{ name: "fill", input: { name: `brief-${index}` } }] })),
  },
];

/** Each figure is a whole round: from the model's reply, through the host and Chromium, to the next request. */
export async function* screen(api: WireApi): AsyncIterable<Sample> {
  const calls = PHASES.flatMap((phase) => phase.calls);
  using model = await startTimedModel(api, (index) => calls[index] && { calls: [calls[index]] });
  await using workspace = createWorkspace();
  const { licks } = locateHome(workspace.env);
  mkdirSync(licks, { recursive: true });
  const jobs = Array.from({ length: SCHEDULES }, (_, index) => `0 0 29 FEB * job-${index} Check the till\n`);
  writeFileSync(join(licks, "crontab"), jobs.join(""));
  const { url } = await serveParlor({ workspace, model });
  await using browser = await launchBrowser();
  // No pointer, whose travel is a fixed pause.
  const page = await newPage(browser);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(url);
  await send(page, "Go");
  await model.arrival(calls.length);
  model.demandInLastRequest("Page: Chat", REPEATS);
  model.demandInLastRequest(`{#job-${SCHEDULES - 1}}`, REPEATS);
  model.demandInLastRequest('= \\"brief-', REPEATS);

  const gapsMs = model.arrivals.slice(1).map(({ gapMs }) => gapMs);
  for (const { work, calls } of PHASES) {
    const value = median(gapsMs.splice(0, calls.length));
    if (work) yield { contender: parlor.name, work, unit: "ms", value };
  }
}
