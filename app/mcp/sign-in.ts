import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Clock } from "../clock.ts";
import { ParlorError } from "../contract/errors.ts";
import { createClient, remoteTransport } from "./client.ts";
import { describe } from "./connection.ts";
import type { Credentials } from "./credentials.ts";
import type { Server } from "./server.ts";

/** Time to find a password and a second factor. Then the port is closed. */
const SIGN_IN_MS = 10 * 60_000;

/**
 * Listens on loopback for the browser to come back, and returns the page to send it to.
 * Nothing, if the server lets anyone in. Aborting `over` gives it up.
 */
export async function beginSignIn(server: Server, credentials: Credentials, clock: Clock, over: AbortController) {
  const { name, config } = server;
  const state = randomUUID();
  const listener = createServer().unref();
  const client = createClient(() => {});
  const cancelTimer = clock.after(SIGN_IN_MS, () => over.abort());
  over.signal.addEventListener("abort", () => {
    cancelTimer();
    listener.close();
  });
  const failure = (error: unknown) => `Signing in to ${name} failed: ${server.mask(describe(error))}`;
  let page: URL | undefined;

  try {
    over.signal.throwIfAborted();
    await once(listener.listen(config.oauth?.callbackPort ?? 0, "127.0.0.1"), "listening");
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const transport = remoteTransport(await server.filledConfig(), {
      ...credentials.provider(name, config, { redirectUrl }),
      state: () => state,
      redirectToAuthorization(url) {
        page = url;
      },
    });

    listener.on("request", async ({ url = "" }, response) => {
      const query = URL.parse(url, redirectUrl)?.searchParams;
      if (over.signal.aborted || query?.get("state") !== state)
        return say(response, 400, "This is not the sign-in that Parlor is waiting for.");
      over.abort();
      try {
        await transport.finishAuth(query);
        await server.stop();
        void server.warm();
        say(response, 200, `You are signed in to ${name}. Close this tab and go back to Parlor.`);
      } catch (error) {
        server.log.note(failure(error));
        say(response, 400, failure(error));
      }
    });

    await client.connect(transport, { signal: over.signal }).catch((error) => {
      if (!page) throw error;
    });
    await client.close();
    if (page && !/^https?:$/.test(page.protocol)) throw new Error("its sign-in page is not a web address");
    if (!page) over.abort();
    return page?.href;
  } catch (error) {
    over.abort();
    throw new ParlorError("refused", failure(error));
  }
}

function say(response: ServerResponse, status: number, text: string): void {
  const headers = {
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
    connection: "close",
  };
  response.writeHead(status, headers).end(text);
}
