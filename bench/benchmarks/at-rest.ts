import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import Database from "better-sqlite3";
import { build, preview } from "vite";
import type { WireApi } from "../../app/contract/choices.ts";
import { locateHome } from "../../app/home.ts";
import { DIST } from "../../scripts/folders.ts";
import { median, type Sample } from "../benchmark.ts";
import { launchBrowser, newPage, openPage } from "../browser.ts";
import { parlor } from "../contenders.ts";
import { sourceCuts } from "../content.ts";
import { calling, openScriptedHost } from "../scripted-host.ts";
import { longestStallMs } from "../stalls.ts";
import { cpuMs, createWorkspace, type Workspace, wakeUps } from "../workspace.ts";

const EMPTY = "An empty React page";
const LOADS = 5;
const ROUNDS = 500;
/** Both heaps are tidied some seconds after their last work, which is not idling. */
const SETTLE_MS = 12_000;
const IDLE_MS = 5_000;

type Host = Awaited<ReturnType<typeof openScriptedHost>>;
type Served = { name: string; url: string; folder: string };

function sample(work: string, value: number, unit: Sample["unit"], contender = parlor.name): Sample {
  return { contender, work, value, unit };
}

/** What Parlor costs before it is asked anything, and after. */
export async function* atRest(api: WireApi): AsyncIterable<Sample> {
  await using browser = await launchBrowser();
  await using workspace = createWorkspace();
  using host = await openScriptedHost(api, workspace);
  yield sample("The host's longest stall in its first turn", await longestStallMs(host, host.turn([])), "ms");
  await using empty = await serveEmptyPage(workspace);
  const pages = [{ name: parlor.name, url: host.url, folder: join(DIST, "window") }, empty];
  yield* loading(browser, pages);
  yield* growth(host, workspace);
  if (process.platform === "linux") yield* idling(browser, host, pages);
}

async function serveEmptyPage({ user }: Workspace) {
  const outDir = join(user, "empty-page");
  const root = join(import.meta.dirname, "../empty-page");
  const config = { root, configFile: false, logLevel: "error", build: { outDir } } as const;
  await build(config);
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  const url = server.resolvedUrls?.local[0] ?? "";
  return { name: EMPTY, url, folder: outDir, [Symbol.asyncDispose]: () => server.close() };
}

async function* loading(browser: Browser, served: Served[]) {
  const pages = served.map((page) => ({ ...page, timesMs: [] as number[] }));
  for (let load = 0; load < LOADS; load++)
    for (const { url, timesMs } of pages) timesMs.push(await msToComposer(browser, url));
  for (const { name, folder, timesMs } of pages) {
    const scripts = readFileSync(join(folder, "index.html"), "utf8").match(/assets\/[^"]+\.js/g) ?? [];
    const bytes = scripts.reduce((sum, script) => sum + statSync(join(folder, script)).size, 0);
    yield sample("The first bundle's scripts", bytes / 1024, "KB", name);
    yield sample("From navigation to a usable composer, nothing cached", median(timesMs), "ms", name);
  }
}

async function msToComposer(browser: Browser, url: string): Promise<number> {
  await using page = await newPage(browser);
  await page.goto(url, { waitUntil: "commit" });
  const drawnAt = () => document.querySelector("textarea") && performance.now();
  return (await (await page.waitForFunction(drawnAt, undefined, { polling: "raf" })).jsonValue()) ?? Number.NaN;
}

/** The search index is part of it. */
async function* growth({ call, turn }: Host, { env, folder }: Workspace) {
  function databaseBytes(): number {
    const db = new Database(locateHome(env).database, { readonly: true });
    const bytes = db.prepare<[], number>("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    using _ = { [Symbol.dispose]: () => db.close() };
    return bytes.pluck().get() ?? Number.NaN;
  }
  const cuts = sourceCuts();
  const texts = Array.from({ length: ROUNDS }, (_, round) => cuts(round));
  for (const [round, text] of texts.entries()) writeFileSync(join(folder, `${round}.ts`), text);
  const before = databaseBytes();
  await turn(texts.map((_, round) => calling("read", { path: `${round}.ts` })));
  await call("search.find", { query: "const" });
  const share = (databaseBytes() - before) / Buffer.byteLength(texts.join(""));
  yield sample(`The database's growth in ${ROUNDS} reads of 2 KB, against what was read`, 100 * share, "%");
}

/** Each page has the focus in its field, so both have a caret that blinks. */
async function* idling(browser: Browser, { child }: Host, pages: Served[]) {
  const watched = [{ part: "host", contender: parlor.name, of: { pid: child.pid } }];
  for (const { name, url } of pages) {
    const page = await openPage(browser, url);
    watched.push({ part: "window", contender: name, of: { pid: await rendererOf(page, browser) } });
  }
  await pause(SETTLE_MS);
  const counts = (of: { pid?: number }) => ({ cpuMs: cpuMs(of), wakeUps: wakeUps(of) });
  const started = watched.map((one) => ({ ...one, before: counts(one.of) }));
  await pause(IDLE_MS);
  for (const { part, contender, of, before } of started) {
    const after = counts(of);
    const wakeUpsPerSecond = (1000 * (after.wakeUps - before.wakeUps)) / IDLE_MS;
    yield sample(`Idle CPU of the ${part}`, (100 * (after.cpuMs - before.cpuMs)) / IDLE_MS, "%", contender);
    yield sample(`Idle wake-ups of the ${part}`, wakeUpsPerSecond, "a second", contender);
  }
}

/** Chromium also has a spare renderer and some for its own pages. Only a trace says which one draws a page. */
async function rendererOf(page: Page, browser: Browser): Promise<number> {
  await browser.startTracing(page, { categories: ["blink.user_timing"] });
  await page.evaluate(() => void performance.mark("here"));
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  return traceEvents.find(({ name }: { name: string }) => name === "here").pid;
}
