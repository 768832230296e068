import type { Agent, IncomingMessage, RequestOptions } from "node:http";
import type { Environment } from "../../home.ts";
import { isLoopback } from "../address.ts";
import { ProviderError } from "../provider-error.ts";

/** Long enough to outlast most tool calls, and short enough that routers have not forgotten the connection. */
const IDLE_SOCKET_MS = 60_000;
/** How often a quiet connection is probed, which finds one that died while the machine slept. */
const PROBE_MS = 15_000;

export type Network = ReturnType<typeof openNetwork>;

export interface Destination extends Pick<RequestOptions, "method" | "headers"> {
  url: URL;
}

/** Loaded on first use: TLS costs start-up time that a local model never needs. */
const moduleFor = (url: URL) => process.getBuiltinModule(url.protocol === "https:" ? "node:https" : "node:http");

/** Keep-alive connections to providers. Redirects are never followed, so a key reaches only its own address. */
export function openNetwork(env: Environment) {
  const agents = new Map<string, Agent>();

  function agentFor(url: URL): Agent {
    const known = agents.get(url.origin);
    if (known) return known;
    const options = { keepAlive: true, keepAliveMsecs: PROBE_MS, timeout: IDLE_SOCKET_MS };
    try {
      const agent = new (moduleFor(url).Agent)({ ...options, proxyEnv: isLoopback(url) ? undefined : env });
      agents.set(url.origin, agent);
      return agent;
    } catch {
      // Node's own message quotes the address, password included.
      throw new ProviderError(
        "request",
        "HTTPS_PROXY or HTTP_PROXY does not hold a valid address. Correct it and restart.",
      );
    }
  }

  /** Resolves when the headers arrive. The body is written from the caller's buffer, without a copy. */
  function send(to: Destination, body: Uint8Array | undefined, signal: AbortSignal): Promise<IncomingMessage> {
    const { url, method, headers } = to;
    return new Promise((resolve, reject) => {
      let answered = false;
      const request = moduleFor(url).request(url, { method, headers, signal, agent: agentFor(url) }, (response) => {
        answered = true;
        // A server that answers before it has read everything must not be sent a buffer that has moved on.
        response.once("end", () => request.writableFinished || request.destroy());
        resolve(response);
      });
      request.on("error", (error: NodeJS.ErrnoException) => {
        // The server had closed this idle connection. Each failure uses one up, so this ends.
        const wasStale = !answered && request.reusedSocket && /^(ECONNRESET|EPIPE)$/.test(error.code ?? "");
        if (wasStale && agents.has(url.origin)) resolve(send(to, body, signal));
        else reject(error);
      });
      request.end(body);
    });
  }

  return {
    send,
    close(): void {
      for (const agent of agents.values()) agent.destroy();
      agents.clear();
    },
  };
}
