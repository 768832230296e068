import type { IncomingMessage } from "node:http";
import { setImmediate as nextTick } from "node:timers/promises";
import { messageOf } from "../../contract/errors.ts";
import { formatBytes } from "../../contract/format-bytes.ts";
import { pastJsonLimits } from "../../contract/json-limits.ts";
import { isLoopback } from "../address.ts";
import { classify, safeDetail } from "../classify.ts";
import type { Endpoint } from "../endpoint.ts";
import { ProviderError } from "../provider-error.ts";
import type { Destination, Network } from "./network.ts";
import { loadSdk } from "./sdk.ts";

/** For answers that are read whole. The longest real one, OpenRouter's model list, is a few megabytes. */
const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;

type Post = (body: Uint8Array, signal: AbortSignal, hasImages: boolean) => Promise<IncomingMessage>;

export type Client = Awaited<ReturnType<typeof openClient>>;

/** The body as JSON, or failing that as text. In place of one that is past a limit, a sentence that says so. */
async function readWhole(response: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_DOCUMENT_BYTES) return `The answer is larger than ${formatBytes(MAX_DOCUMENT_BYTES)}.`;
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  const excess = pastJsonLimits(text);
  if (excess) return `The answer ${excess}.`;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function unreachable(endpoint: Endpoint, error: unknown): ProviderError {
  if (error instanceof ProviderError) return error;
  const { name, baseUrl } = endpoint;
  const { code = "", errors } = error as NodeJS.ErrnoException & Partial<AggregateError>;
  const detail = safeDetail(endpoint, messageOf(errors?.[0] ?? error));
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY|^EPROTO$|ERR_SSL_WRONG_VERSION/.test(code))
    return new ProviderError("request", `Parlor could not connect securely to ${baseUrl}. Check the address.`, {
      detail,
    });
  if (/^(ECONNRESET|EPIPE)$/.test(code))
    return new ProviderError("transient", `The connection to ${name} was lost.`, { detail });
  const advice = isLoopback(new URL(baseUrl)) ? "It may not be running." : "Check your network connection.";
  return new ProviderError("transient", `Parlor could not reach ${name} at ${baseUrl}. ${advice}`, { detail });
}

/** One provider. Calls reject with a `ProviderError`, or with the signal's reason. */
export async function openClient(endpoint: Endpoint, network: Network) {
  const sdk = await loadSdk(endpoint);
  // Its first address loads Node's `fetch`. Together the two would hold the host for too long.
  await nextTick();
  /** By path. The SDK would work out the same for every run. */
  const posts = new Map<string, Destination>();

  async function destinationOf(method: "get" | "post", path: string, query?: object): Promise<Destination> {
    const { url, req } = await sdk.buildRequest({ method, path, query });
    if (method === "post") req.headers.set("content-type", "application/json");
    return { url: new URL(url), method, headers: Object.fromEntries(req.headers) };
  }

  async function overNetwork<Result>(signal: AbortSignal, step: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    try {
      return await step();
    } catch (error) {
      signal.throwIfAborted();
      throw unreachable(endpoint, error);
    }
  }

  async function refusalIn(response: IncomingMessage, signal: AbortSignal, hasImages = false): Promise<ProviderError> {
    const body = await overNetwork(signal, () => readWhole(response));
    const headers = new Headers(response.headers as Record<string, string>);
    return classify(endpoint, { status: response.statusCode, headers, body }, hasImages);
  }

  return {
    async get(path: string, query: object, signal: AbortSignal): Promise<unknown> {
      const to = await destinationOf("get", path, query);
      const response = await overNetwork(signal, () => network.send(to, undefined, signal));
      if (response.statusCode !== 200) throw await refusalIn(response, signal);
      return overNetwork(signal, () => readWhole(response));
    },

    /** Returns what posts a ready-made body there, and gives back the stream of events unread. */
    async posterTo(path: string): Promise<Post> {
      const to = posts.get(path) ?? (await destinationOf("post", path));
      posts.set(path, to);
      return async (body, signal, hasImages) => {
        const response = await overNetwork(signal, () => network.send(to, body, signal));
        if (response.statusCode === 200 && !/json|html/.test(response.headers["content-type"] ?? "")) return response;
        throw await refusalIn(response, signal, hasImages);
      };
    },
  };
}
