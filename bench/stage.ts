import type { Browser } from "@playwright/test";
import type { WireApi } from "../app/contract/choices.ts";
import { startParlor } from "../e2e/support/command.ts";
import { type Benchmark, medianMs, type Sample } from "./benchmark.ts";
import { launchBrowser, openPage } from "./browser.ts";
import { msToPaint, untilQuiet } from "./in-page.ts";
import { openScriptedHost } from "./scripted-host.ts";
import { longestStallMs, watchLongTasks } from "./stalls.ts";
import { createWorkspace, type Workspace } from "./workspace.ts";

export type Stage = Awaited<ReturnType<typeof openStage>>;
type Shown = Parameters<typeof msToPaint>[2];

/** One thing that a person or an agent does. It is timed whole, unless it resolves with a time of its own. */
export type Step = [work: string, run: () => Promise<unknown>];

interface Scene<Size> {
  /** Names both sizes. */
  title: string;
  usual: Size;
  large: Size;
  /** Before the host starts. */
  prepare?(workspace: Workspace, size: Size, api: WireApi): Promise<void>;
  /** Each step is run before the next is asked for. What happens in between is not timed. */
  play(stage: Stage, size: Size): AsyncIterable<Step>;
}

/** Plays a scene with a window open, at both sizes. At the large one it also records how long anything froze. */
export function atBothSizes<Size>({ title, usual, large, prepare, play }: Scene<Size>): Benchmark {
  return async function* (api) {
    await using browser = await launchBrowser();
    for (const [column, size] of Object.entries({ Usual: usual, Large: large })) {
      await using workspace = createWorkspace();
      await prepare?.(workspace, size, api);
      await using stage = await openStage(api, workspace, browser);
      for await (const [work, run] of play(stage, size)) {
        const figures = size === large ? await watched(stage, run) : { [column]: await timeOf(run) };
        for (const [contender, value] of Object.entries(figures))
          yield { work: `${title}: ${work}`, contender, value, unit: "ms" } satisfies Sample;
      }
    }
  };
}

async function timeOf(run: Step[1]): Promise<number> {
  let ownMs: unknown;
  const wholeMs = await medianMs(async () => (ownMs = await run()), 1);
  return typeof ownMs === "number" ? ownMs : wholeMs;
}

async function watched(stage: Stage, run: Step[1]) {
  await stage.longestTaskMs();
  const took = timeOf(run).finally(() => untilQuiet(stage.page));
  const stallMs = await longestStallMs(stage, took);
  return {
    Large: await took,
    "The host's longest stall": stallMs,
    "The window's longest task, if over 50 ms": await stage.longestTaskMs(),
  };
}

async function openStage(api: WireApi, workspace: Workspace, browser: Browser) {
  const { [Symbol.dispose]: closeHost, ...host } = await openScriptedHost(api, workspace);
  // The first request loads the provider's SDK, which `at-rest` times by itself.
  await host.turn([]);
  const page = await openPage(browser, host.url);
  await untilQuiet(page);
  return {
    ...host,
    workspace,
    page,
    longestTaskMs: await watchLongTasks(page),

    press: (key: string, shown?: Shown) => msToPaint(page, () => page.keyboard.press(key), shown),

    /** By a plain selector: finding an element by its role would itself be the page's longest task. */
    click: (selector: string, shown?: Shown) => msToPaint(page, () => page.click(selector, { force: true }), shown),

    /** Runs `parlor` with these arguments, which must print `expected`. */
    async command(args: string[], expected: string): Promise<void> {
      const { code, stdout, stderr } = await startParlor(args, workspace.folder, workspace.env).done;
      if (code !== 0 || !(stdout + stderr).includes(expected))
        throw new Error(`No "${expected}" from ${args[0]}. ${stderr}`);
    },

    async [Symbol.asyncDispose]() {
      await page.close();
      closeHost();
    },
  };
}
