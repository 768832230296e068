import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { Environment } from "../../app/home.ts";
import { DIST } from "../../scripts/folders.ts";
import { watch } from "../support/command.ts";
import { type PageEnd, runPreload } from "./in-page.ts";
import type { outside } from "./outside.ts";
import type { Notice } from "./rules.ts";

type Outside = typeof outside;
type Message = Notice | { type: "reply"; id: number; value: never };

/** Chromium alone cannot be taught a scheme, so this secure origin stands for the app's. No request for it leaves. */
const PAGE_ORIGIN = "http://parlor.localhost";

/** Runs the built main process against a strict stand-in for the `electron` module. */
export function startStandIn(
  cwd: string,
  env: Environment,
  args: string[] = [],
  main = join(DIST, "node/desktop.cjs"),
) {
  const child = spawn(process.execPath, [join(import.meta.dirname, "run.ts"), main, ...args], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "pipe", "ipc"],
    serialization: "advanced",
  });
  const { done } = watch(child as ChildProcessWithoutNullStreams);
  const notices: Notice[] = [];
  const replies = new Map<number, (value: never) => void>();
  child.on("message", (message: Message) => {
    if (message.type === "reply") replies.get(message.id)?.(message.value);
    else notices.push(message);
  });

  /** Has Chromium, the system or the person do something to the app. */
  function act<Name extends keyof Outside>(name: Name, ...args: Parameters<Outside[Name]>) {
    return new Promise<Awaited<ReturnType<Outside[Name]>>>((resolve) => {
      const id = replies.size;
      replies.set(id, resolve);
      // The page may still be talking to an app that has quit.
      child.send({ id, name, args }, () => {});
    });
  }

  /** The first notice of a type, now or when it comes. */
  async function noticed<Type extends Notice["type"]>(type: Type) {
    for (;;) {
      const notice = notices.find((seen): seen is Extract<Notice, { type: Type }> => seen.type === type);
      if (notice) return notice;
      const woken = await Promise.race([once(child, "message"), done]);
      if ("code" in woken) throw new Error(`The app ended with ${woken.code} before "${type}":\n${woken.stderr}`);
    }
  }

  /** Makes `page` the app's window: its files come from the app's protocol, its bridge from the built preload. */
  async function showIn(page: Page): Promise<void> {
    const { url, preload } = await noticed("load");
    const inApp = (address: string) => new URL(new URL(address).pathname, url).href;
    let lastPort = 0;
    await page.route(`${PAGE_ORIGIN}/**`, async (route) =>
      route.fulfill(await act("fetch", inApp(route.request().url()))),
    );
    await page.exposeFunction("standInPost", (port: number, data: unknown) => act("postToPort", port, data));
    await page.exposeBinding("standInSendPort", async ({ frame }, channel: string) => {
      const port = ++lastPort;
      await act("sendPort", channel, port, { url: inApp(frame.url()), top: frame === page.mainFrame() });
      return port;
    });
    let delivered: Promise<unknown> = Promise.resolve();
    child.on("message", (message: Message) => {
      if (message.type !== "port-message") return;
      // In order, and dropped once the page is gone, as on a real port.
      delivered = delivered.then(() => page.evaluate(postInPage, message)).catch(() => {});
    });
    const source = await readFile(preload, "utf8");
    // Electron runs it in no other frame, unless `nodeIntegrationInSubFrames` is set.
    await page.addInitScript(`if (window === top) (${runPreload})((require, process) => {\n${source}\n})`);
    await page.goto(PAGE_ORIGIN);
  }

  function quit() {
    child.kill("SIGTERM");
    return done;
  }

  return { notices, done, act, noticed, showIn, quit };
}

function postInPage({ port, data }: { port: number; data: unknown }): void {
  (window as unknown as PageEnd).standInPorts.get(port)?.postMessage(data);
}
