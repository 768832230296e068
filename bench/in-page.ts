import { setTimeout as pause } from "node:timers/promises";
import type { Page } from "@playwright/test";

const QUIET = { forMs: 150, cpuMs: 8 };

/**
 * From the key or click that `act` makes until the frame that shows its effect is painted. With `shown`, that is
 * the first frame in which some element that the selector matches holds the text.
 */
export async function msToPaint(page: Page, act: () => Promise<void>, shown?: [selector: string, text: string]) {
  const timing = await page.evaluateHandle((shown) => {
    const isShown = () =>
      !shown || [...document.querySelectorAll(shown[0])].some((one) => one.textContent.includes(shown[1]));
    const done = Promise.withResolvers<number>();
    const heard = new AbortController();
    function time({ timeStamp }: Event) {
      heard.abort();
      requestAnimationFrame(function look() {
        if (!isShown()) return void requestAnimationFrame(look);
        // A message posted from a frame's callback arrives once that frame is painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done.resolve(performance.now() - timeStamp);
        port2.postMessage(null);
      });
    }
    for (const type of ["keydown", "click"]) addEventListener(type, time, { capture: true, signal: heard.signal });
    return done;
  }, shown);
  await act();
  return timing.evaluate(({ promise }) => promise);
}

/** Resolves once the page has worked off whatever came before. */
export async function untilQuiet(page: Page): Promise<void> {
  while ((await cpuMs(page, () => pause(QUIET.forMs))) > QUIET.cpuMs);
}

/** The CPU time of the page's main thread while `work` runs: script, style, layout and paint. */
export async function cpuMs(page: Page, work: () => Promise<void>): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const seconds = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN;
  };
  const before = await seconds();
  await work();
  const spent = (await seconds()) - before;
  await session.detach();
  return 1000 * spent;
}
