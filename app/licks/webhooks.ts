import { once } from "node:events";
import { rm } from "node:fs/promises";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { messageOf } from "../contract/errors.ts";
import type { Core } from "../engine/core.ts";
import { type Home, outputsOf } from "../home.ts";
import { isToken } from "../sockets/token.ts";
import { codeOf } from "../system-errors.ts";
import type { Channel } from "./outbox.ts";
import { eventOf, type Trigger } from "./trigger.ts";
import { eventIdOf, fitBody, isSigned, readPayload, requestText } from "./webhook-request.ts";

const HOST = "127.0.0.1";
/** For each webhook. Past this the sender keeps the backlog, and is told when to try again. */
const MAX_WAITING = 1_000;
const RETRY_AFTER_SECONDS = 60;
/** With the payload's limit, these bound what senders can make the host hold. */
const MAX_CONNECTIONS = 512;
const REQUEST_TIMEOUT_MS = 30_000;
/** No system says when a port comes free. */
const PORT_RETRY_MS = 30_000;

type Reply = [status: number, body: object];
const refusal = (status: number, error: string): Reply => [status, { error }];

/** What to mask. An agent's own "secret" counts only if it looks like one, or it could hide any text from the user. */
export function secretsOf({ token, secret = "", authors }: Trigger<"webhook">): string[] {
  return authors.length === 0 || /^[\w+/=-]+$/.test(secret) ? [token, secret] : [token];
}

/** The listener, which runs only while there is a webhook. */
export function openWebhooks(core: Core, home: Home, channel: Channel, announce: () => void) {
  let hooks: Trigger<"webhook">[] = [];
  let listening: { server: Server; asked: number; port: number } | undefined;
  let turn = Promise.resolve();
  let cancelRetry = () => {};
  const answering = new Set<Promise<void>>();

  function hookAt(url = ""): Trigger<"webhook"> | undefined {
    const [, name, token = ""] = /^\/hooks\/([^/]+)\/([^/?]+)\/?(?:\?|$)/.exec(url) ?? [];
    return hooks.find((hook) => hook.name === name && isToken(token, hook.token));
  }

  async function receive(request: IncomingMessage): Promise<Reply> {
    const { headers } = request;
    const payload = hookAt(request.url) && (await readPayload(request));
    // Again, for it may have changed while the payload arrived.
    const hook = hookAt(request.url);
    if (!hook) return refusal(404, "There is no webhook at this address.");
    if (request.method !== "POST") return refusal(405, "Send a POST.");

    /** With an empty line it is logged, but cannot be replayed. */
    const turnAway = (status: number, why: string, kept = { line: "" }) => {
      channel.refuse({ ...eventOf(hook), ...kept }, why);
      return refusal(status, why);
    };
    const { commit } = core.store;
    if (!payload) return commit(() => turnAway(413, "The payload is larger than 1 MiB."));
    if (hook.secret && !isSigned(headers, payload, hook.secret)) {
      return commit(() => turnAway(401, "X-Hub-Signature-256 is missing or wrong."));
    }

    // Senders quote the address, and sometimes the secret, in what they send.
    const text = core.secrets.mask(requestText(headers, payload));
    const body = await fitBody(text, join(outputsOf(home, hook.agent), "webhooks"));
    const event = { ...eventOf(hook), ...body, eventId: eventIdOf(headers) };
    const reply = commit((): Reply => {
      const isRepeat = event.eventId !== undefined && channel.hasSeen(hook.name, event.eventId);
      if (!isRepeat && hook.paused) return turnAway(503, "This webhook is paused.", event);
      if (!isRepeat && channel.waiting(hook.agent, hook.name) >= MAX_WAITING) {
        return turnAway(429, `${MAX_WAITING} are already waiting.`, event);
      }
      const { id, fate } = channel.raise(event);
      return fate === "refused" ? refusal(503, "Its cone was deleted.") : [202, { id, repeat: isRepeat }];
    });
    return reply.catch(async (error) => {
      if (body.overflow) await rm(body.overflow.path, { force: true });
      throw error;
    });
  }

  function serve(request: IncomingMessage, response: ServerResponse) {
    const answered = receive(request)
      .catch((error): Reply => {
        if (request.complete) core.log("A webhook could not be stored.", error);
        return refusal(503, "It could not be stored.");
      })
      .then(([status, body]) => {
        if (status === 429 || status === 503) response.setHeader("Retry-After", RETRY_AFTER_SECONDS);
        if (status === 405) response.setHeader("Allow", "POST");
        response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
        answering.delete(answered);
      });
    answering.add(answered);
  }

  async function listenOn(port: number): Promise<Server> {
    const { createServer } = await import("node:http");
    const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, serve);
    server.maxConnections = MAX_CONNECTIONS;
    await once(server.listen(port, HOST), "listening");
    return server.on("error", (error) => core.log("The webhook listener failed.", error));
  }

  async function adjust() {
    const asked = hooks.length > 0 ? core.settings().webhookPort : undefined;
    cancelRetry();
    if (listening && listening.asked === asked) return;
    listening?.server.close().closeAllConnections();
    listening = undefined;
    if (asked === undefined) return core.problems.set("webhooks", null);
    try {
      // "Any port" is the same one as last time where it can be, so that addresses last.
      const last = core.facts.get("webhookPort") ?? 0;
      const server = await (asked ? listenOn(asked) : listenOn(last).catch(() => listenOn(0)));
      listening = { server, asked, port: (server.address() as AddressInfo).port };
      if (asked === 0 && listening.port !== last) core.facts.set("webhookPort", listening.port);
      core.problems.set("webhooks", null);
      announce();
    } catch (error) {
      const cause = codeOf(error) === "EADDRINUSE" ? "another program is using it" : messageOf(error);
      const remedy = "Free it, or set webhookPort in settings.json.";
      core.problems.set("webhooks", `Webhooks cannot be received on port ${asked}: ${cause}. ${remedy}`);
      if (hooks.length > 0) cancelRetry = core.clock.after(PORT_RETRY_MS, ready);
    }
  }

  /** Starts, moves or stops the listener, as the webhooks and the settings now ask. */
  function ready(): Promise<void> {
    turn = turn.then(adjust);
    return turn;
  }

  return {
    ready,
    apply(triggers: Trigger<"webhook">[]) {
      hooks = triggers;
      void ready();
    },
    urlOf: ({ name, token }: Trigger) => (listening ? `http://${HOST}:${listening.port}/hooks/${name}/${token}` : null),
    async close() {
      hooks = [];
      await ready();
      await Promise.all(answering);
    },
  };
}
