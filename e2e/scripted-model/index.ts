import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { WireApi } from "../../app/contract/choices.ts";
import { sendError, sendJson, sendStream } from "./answer.ts";
import { listModels } from "./listing.ts";
import { readRequest } from "./rules/index.ts";
import { demand, Rejection } from "./rules/rule.ts";
import { STREAM_WRITERS } from "./streams/index.ts";
import type { Responder, SeenRequest, Step } from "./types.ts";

export type { ReplyStep, Responder, SeenMessage, SeenRequest, Step } from "./types.ts";
export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

interface ScriptedModelOptions {
  /** Answers when the script is empty. */
  respond?: Responder;
  /** An empty key makes a server that asks for none. */
  key?: string;
  contextWindow?: number;
  /** The ids that the OpenAI formats list, in place of real ones. */
  models?: string[];
  port?: number;
}

const ROUTES: Record<string, WireApi> = {
  "/v1/messages": "anthropic",
  "/v1/responses": "openai-responses",
  "/v1/chat/completions": "openai-chat",
};

/** A model server for all three wire formats that says what it is told to, and refuses what the real ones refuse. */
export async function startScriptedModel(options: ScriptedModelOptions = {}) {
  const { respond = () => ({ text: "Done." }), key = "sk-scripted-0123456789abcdef" } = options;
  const steps: (Step | Responder)[] = [];
  const requests: SeenRequest[] = [];
  const rejected: { reason: string; api: WireApi }[] = [];
  let nextArrival = Promise.withResolvers<void>();

  async function serve(request: IncomingMessage, response: ServerResponse, api: WireApi, url: URL) {
    const closed = new Promise<void>((resolve) => response.once("close", resolve));
    const raw = await buffer(request);
    const { headers } = request;
    const offered = headers["x-api-key"] ?? headers.authorization?.replace(/^Bearer /, "");
    demand(!key || offered === key, `Incorrect API key provided: ${offered}.`, { status: 401 });
    if (request.method === "GET" && url.pathname === "/v1/models")
      return sendJson(response, 200, listModels(api === "anthropic", url.searchParams, options.models));
    if (request.method === "GET" && url.pathname === "/v1/key") return sendJson(response, 200, { data: {} });
    const routed = request.method === "POST" && ROUTES[url.pathname];
    demand(routed, `Invalid URL (${request.method} ${url.pathname})`, { status: 404, code: "unknown_url" });
    demand(api !== "anthropic" || headers["anthropic-version"], "anthropic-version: header is required");

    const { seen, context } = await readRequest(api, raw, options.contextWindow ?? 1_000_000);
    const accepted = { ...seen, headers, closed };
    const next = steps.shift() ?? respond;
    requests.push(accepted);
    nextArrival.resolve();
    nextArrival = Promise.withResolvers();

    const step = typeof next === "function" ? await next(accepted) : next;
    if ("error" in step) return sendError(response, api, step.error);
    await sendStream(response, STREAM_WRITERS[api](step, context), step, closed);
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const url = new URL(request.url ?? "/", "http://127.0.0.1");
    const api = ROUTES[url.pathname] ?? (request.headers["anthropic-version"] ? "anthropic" : "openai-chat");
    serve(request, response, api, url).catch((error) => {
      // A client that dies while sending has made no request.
      if (!request.complete) return;
      // A script that throws is recorded too, so that it fails the test instead of passing for a provider's fault.
      const rejection = error instanceof Rejection ? error : new Rejection(`The script threw: ${error}`);
      rejected.push({ reason: rejection.message, api });
      if (response.headersSent) response.destroy();
      else sendError(response, api, rejection.error);
    });
  });
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    /** The Anthropic address. The OpenAI formats add `/v1`. */
    url,
    key,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key, OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key },
    /** Accepted, in order. */
    requests,
    /** Refused as the real service would have; scripted errors are not among them. */
    rejected,

    /** Adds answers, which are used up in order. */
    script(...more: (Step | Responder)[]): void {
      steps.push(...more);
    },

    /** The nth accepted request, from 0, now or when it comes. */
    async request(index: number): Promise<SeenRequest> {
      for (;;) {
        const request = requests[index];
        if (request) return request;
        await nextArrival.promise;
      }
    },

    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
