import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { connectToHost } from "../../app/cli/connect.ts";
import type { WireApi } from "../../app/contract/choices.ts";
import { locateHome } from "../../app/home.ts";
import { writeHistory } from "../../e2e/support/long-history.ts";
import { composer, conversation } from "../../e2e/support/window.ts";
import { median, type Sample } from "../benchmark.ts";
import { launchBrowser, openPage } from "../browser.ts";
import { parlor, serveParlor } from "../contenders.ts";
import { cpuMs, msToPaint, untilQuiet } from "../in-page.ts";
import { type PacedModel, startPacedModel } from "../paced-model.ts";
import { longestStallMs } from "../stalls.ts";
import { createWorkspace, kill } from "../workspace.ts";

const SCOOPS = 16;
const KEYS = "the quick brown fox jumps over a dog";
/** About 160 tokens a second: a fast model. */
const DELTA = { chars: 16, pauseMs: 25 };
/** Far enough apart that the window never draws two as one, which would hide their cost. */
const TIMED = { deltas: 24, pauseMs: 60, after: 10 };
const ANSWER_CHARS = 100_000;
const OPENINGS = 7;
const FILES = 50_000;

const PROSE = `## The till

Each **scoop** is priced in \`cents\`, and every third one is free. The cone is added last, so that
no discount ever applies to it; see [the menu](https://example.com/menu) for the prices of the day.

- Count the scoops, and round the free ones *down*.
- Add the cone.

\`\`\`ts
const free = Math.floor(scoops / 3);
return (scoops - free) * SCOOP_CENTS;
\`\`\`

`;
const CODE =
  "export const total = orders.filter(({ paid }) => paid).reduce((sum, { cents }) => sum + cents, 0); // Till\n";
const repeated = (text: string, chars: number) => text.repeat(Math.ceil(chars / text.length));

const sample = (work: string, value: number, unit: Sample["unit"] = "ms"): Sample => ({
  contender: parlor.name,
  work,
  value,
  unit,
});

/** The window in Chromium. Each pair of figures is followed by its ratio, beside the most that it may be. */
export async function* window(api: WireApi): AsyncIterable<Sample> {
  await using browser = await launchBrowser();
  for (const part of [typing, deltas, opening, pointing]) {
    using model = await startPacedModel(api);
    yield* part(browser, model);
  }
}

async function openWindow(browser: Browser, model: PacedModel, messages = 0) {
  await using opened = new AsyncDisposableStack();
  const workspace = opened.use(createWorkspace());
  if (messages > 0) {
    await kill((await serveParlor({ workspace, model })).child);
    // A turn is two messages and the entry that ends it.
    const entries = (messages / 2) * 3;
    writeHistory({ database: locateHome(workspace.env).database, entries, roundsPerTurn: 0, resultOf: String });
  }
  const { url } = await serveParlor({ workspace, model });
  const { call } = await connectToHost(workspace.env);
  const page = opened.use(await openPage(browser, url));
  const railRow = (name: string) =>
    page.getByRole("navigation").getByRole("button", { name: new RegExp(`^${name}\\b`) });
  return Object.assign(opened.move(), { page, call, railRow, folder: workspace.folder });
}

async function* typing(browser: Browser, model: PacedModel) {
  await using opened = await openWindow(browser, model);
  const { page, call, railRow } = opened;

  async function keyToPaint(keys = KEYS): Promise<number> {
    const timesMs: number[] = [];
    await composer(page).fill("");
    for (const [index, key] of [...keys].entries()) {
      // Keys must fall all over the frame, as a person's do.
      await pause((index * 7) % 17);
      timesMs.push(await msToPaint(page, () => page.keyboard.press(key)));
    }
    if ((await composer(page).inputValue()) !== keys) throw new Error("The composer lost a key.");
    return median(timesMs);
  }

  await keyToPaint("warming up");
  const idleMs = await keyToPaint();
  yield sample("Key to paint, idle", idleMs);

  for (let scoop = 0; scoop < SCOOPS; scoop++) {
    await call("scoops.spawn", { name: `Scoop${scoop}`, prompt: "Go" });
    const reply = await model.answer(repeated(PROSE, ANSWER_CHARS), DELTA.chars);
    void reply.stream(Number.POSITIVE_INFINITY, DELTA.pauseMs);
  }
  const unseenMs = await keyToPaint();
  await railRow("Scoop0").click();
  await conversation(page).getByText("The till").last().waitFor();
  const seenMs = await keyToPaint();
  const { agents } = await call("host.open", {});
  if (agents.filter(({ status }) => status === "working").length !== SCOOPS)
    throw new Error("A scoop stopped streaming.");

  for (const [where, ms] of Object.entries({ "in their cone": unseenMs, "in one of them": seenMs })) {
    yield sample(`Key to paint while ${SCOOPS} scoops stream, ${where}`, ms);
    yield sample(`… ${where}, against idle (at most 150 %)`, (100 * ms) / idleMs, "%");
  }
}

async function* deltas(browser: Browser, model: PacedModel) {
  await using opened = await openWindow(browser, model);
  const { page, call } = opened;

  async function ask(text: string) {
    const { input } = await call("agent.send", { text: "Go" });
    const reply = await model.answer(text, DELTA.chars);
    async function cost() {
      await reply.stream(TIMED.after, DELTA.pauseMs);
      await untilQuiet(page);
      return (await cpuMs(page, () => reply.stream(TIMED.deltas, TIMED.pauseMs))) / TIMED.deltas;
    }
    return { ...reply, cost, done: () => call("input.wait", { input }) };
  }

  // Otherwise the start would pay for loading and compiling, and would not have to scroll.
  const first = await ask(repeated(PROSE, 3_000));
  await first.stream(Number.POSITIVE_INFINITY, 5);
  first.end();
  await first.done();

  const answers = {
    Markdown: repeated(PROSE, ANSWER_CHARS),
    "one block of code": `\`\`\`ts\n${repeated(CODE, ANSWER_CHARS)}`,
  };
  for (const [shape, text] of Object.entries(answers)) {
    const reply = await ask(text);
    const startMs = await reply.cost();
    reply.skipToLast(TIMED.after + TIMED.deltas);
    await untilQuiet(page);
    const endMs = await reply.cost();
    reply.end();
    if ((await reply.done()).answer.length < ANSWER_CHARS) throw new Error("The answer did not arrive whole.");
    yield sample(`CPU for a delta at the start of 100 KB of ${shape}`, startMs);
    yield sample(`CPU for a delta at the end of 100 KB of ${shape}`, endMs);
    yield sample(`… ${shape}, against its start (at most 200 %)`, (100 * endMs) / startMs, "%");
  }
}

async function* opening(browser: Browser, model: PacedModel) {
  const mediansMs: number[] = [];
  for (const messages of [100, 10_000]) {
    await using opened = await openWindow(browser, model, messages);
    const { page, call, railRow } = opened;
    await call("cones.create", { name: "Empty" });
    const timesMs: number[] = [];
    for (let time = 0; time < OPENINGS; time++) {
      await railRow("Empty").click();
      await conversation(page).waitFor({ state: "detached" });
      timesMs.push(
        await msToPaint(page, () => railRow("Cone").click(), ["[role=log] article", `Answer ${messages / 2}`]),
      );
    }
    mediansMs.push(median(timesMs));
    yield sample(`Opening a cone of ${messages.toLocaleString("en")} messages, click to paint`, median(timesMs));
  }
  const [shortMs = 0, longMs = 0] = mediansMs;
  yield sample("… 10,000 against 100 (at most 150 %)", (100 * longMs) / shortMs, "%");
}

async function* pointing(browser: Browser, model: PacedModel) {
  await using opened = await openWindow(browser, model);
  const { page, call, folder } = opened;
  for (let n = 0; n < FILES; n++) {
    const parent = join(folder, `packages/package-${Math.floor(n / 1000)}/src/feature-${Math.floor(n / 50) % 20}`);
    if (n % 50 === 0) mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, `component-${n}.tsx`), "");
  }
  const press = (key: string, selector: string, text: string) =>
    msToPaint(page, () => page.keyboard.press(key), [selector, text]);
  const work = `\`@\` in ${FILES.toLocaleString("en")} files`;

  const searched = Promise.withResolvers<void>();
  const stallMs = longestStallMs({ call }, searched.promise);
  yield sample(`${work}: the first menu`, await press("@", "[role=option]", "packages/"));
  await page.keyboard.type("cmpnt");
  const timesMs: number[] = [];
  let number = "";
  for (const digit of "43210") {
    number += digit;
    timesMs.push(await press(digit, "[role=option][aria-selected=true]", `component-${number}.tsx`));
  }
  searched.resolve();
  yield sample(`${work}: key to the best match`, median(timesMs));
  yield sample(`${work}: the host's slowest reply meanwhile`, await stallMs);
}
