import { fork } from "node:child_process";
import { extname, join } from "node:path";
import { ParlorError } from "../contract/errors.ts";
import type { Environment } from "../home.ts";
import type { Log } from "../log.ts";
import type { PtyMessage, PtyMethods, PtyNews, PtyRequest } from "./pty-host.ts";

/** Beside this file. Not `unpacked`: on macOS node-pty makes that change to its own path, and would make it twice. */
const PROGRAM = join(import.meta.dirname, `pty-host${extname(import.meta.filename)}`);

export type PtyLink = ReturnType<typeof startPtyHost>;

/** Starts the pty host, and makes its methods callable from here. */
export function startPtyHost(env: Environment, log: Log, onNews: (news: PtyNews) => void) {
  const child = fork(PROGRAM, {
    env: { ...env, NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: "1" },
    // A small nursery: a flood of output is all short-lived strings, for which V8 would keep growing it.
    execArgv: ["--max-semi-space-size=2"],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    // Ctrl-C in the terminal that runs `parlor serve` is for the host, which then ends this in good order.
    detached: process.platform !== "win32",
  });
  const open = new Map<number, PromiseWithResolvers<unknown>>();
  const lost = () => new ParlorError("refused", "The terminal's process has ended. Parlor's log says why.");
  let lastRequest = 0;

  child.stderr?.on("data", (bytes) => log(`The terminals' process wrote: ${bytes}`));
  child.on("message", (message: PtyMessage) => {
    if (!("request" in message)) return onNews(message);
    const caller = open.get(message.request);
    open.delete(message.request);
    if (message.error) caller?.reject(new ParlorError("refused", `The terminal failed: ${message.error}.`));
    else caller?.resolve(message.output);
  });
  const ended = new Promise<void>((resolve) => {
    child.once("exit", () => resolve());
    child.on("error", (error) => resolve(log("The terminals' process failed.", error)));
  }).then(() => {
    for (const caller of open.values()) caller.reject(lost());
  });

  return {
    ended,

    call<Method extends keyof PtyMethods>(method: Method, ...args: Parameters<PtyMethods[Method]>) {
      const answer = Promise.withResolvers<unknown>();
      const request = ++lastRequest;
      open.set(request, answer);
      child.send({ request, method, args } satisfies PtyRequest, (error) => error && answer.reject(lost()));
      return answer.promise as Promise<Awaited<ReturnType<PtyMethods[Method]>>>;
    },

    /** Resolves when every shell has ended. */
    close(): Promise<void> {
      if (child.connected) child.disconnect();
      return ended;
    },
  };
}
