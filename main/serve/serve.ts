import { isIPv6 } from "node:net";
import { print, say } from "../../app/cli/output.ts";
import { locateHome } from "../../app/home.ts";
import { hangUpLater } from "../../app/sockets/hang-up.ts";
import { type Host, startHost } from "../host.ts";
import { STOP_SIGNALS } from "../stand-by.ts";
import { keepAccess, recallAccess } from "./access.ts";
import { isLoopback } from "./guard.ts";
import { createWebServer, listen } from "./web-server.ts";

export interface ServeOptions {
  /** Left out, it is the last one if that is free, and otherwise any. */
  port?: number;
  host?: string;
}

/** Hosts the engine for a browser until a signal comes, and returns that signal. */
export async function serve(options: ServeOptions): Promise<NodeJS.Signals> {
  // The listeners stay: through a launcher one Ctrl-C arrives twice, and must not cut the closing short.
  const stopped = new Promise<NodeJS.Signals>((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
  const listensOn = options.host ?? "127.0.0.1";
  const home = locateHome(process.env);
  const { token, port: lastPort } = await recallAccess(home);
  const started = Promise.withResolvers<Host>();
  const server = createWebServer(token, listensOn, started.promise);
  const hangUp = hangUpLater(server);

  // The port comes before the engine, so that a taken one does not resume runs only to interrupt them.
  const port = await (options.port === undefined
    ? listen(server, lastPort, listensOn).catch(() => listen(server, 0, listensOn))
    : listen(server, options.port, listensOn));
  const host = await startHost(process.cwd(), {});
  host.secrets.add(() => [token]);
  try {
    server.on("error", (error) => host.log("The web server failed to accept a connection.", error));
    if (port !== lastPort) await keepAccess(home, { token, port });
    started.resolve(host);
    if (!isLoopback(listensOn))
      await say("Other machines can reach this port, and its traffic is not encrypted. Use a private network.");
    await print(`http://${nameInAddress(listensOn)}:${port}/${token}/`);
    host.warmUp();
    return await stopped;
  } finally {
    hangUp();
    await host.close();
  }
}

function nameInAddress(listensOn: string): string {
  if (listensOn === "0.0.0.0" || listensOn === "::") return "127.0.0.1";
  return isIPv6(listensOn) ? `[${listensOn}]` : listensOn;
}
