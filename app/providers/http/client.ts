import type { IncomingMessage } from "node:http";
import { messageOf } from "../../contract/errors.ts";
import { isLoopback } from "../address.ts";
import { classify, safeDetail } from "../classify.ts";
import type { Endpoint } from "../endpoint.ts";
import { ProviderError } from "../provider-error.ts";
import type { Network } from "./network.ts";
import { loadSdk, type SdkRequest } from "./sdk.ts";

/** For answers that are read whole. The longest real one, OpenRouter's model list, is a few megabytes. */
const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;
const JSON_BODY = { "content-type": "application/json" };

export type Client = Awaited<ReturnType<typeof openClient>>;

/** Travels through the SDK to `fetch` and back, so that the SDK neither wraps the stream nor times it. */
interface Exchange {
  signal: AbortSignal;
  stream?: IncomingMessage;
  /** The network's own error, which the SDK would blur. */
  failure?: unknown;
}

/** What both SDKs' `APIError` holds. */
interface StatusError extends Error {
  status?: number;
  headers?: Headers;
  error?: unknown;
}

async function readWhole(response: IncomingMessage): Promise<Response> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_DOCUMENT_BYTES) break;
  }
  const headers = response.headers as Record<string, string>;
  return new Response(bytes ? Buffer.concat(chunks) : null, { status: response.statusCode, headers });
}

/** Reads errors and JSON whole, for the SDK to decode. A stream of events is left unread in the exchange. */
function leanFetch(network: Network): typeof fetch {
  return async (url, init) => {
    const { method, headers, body, exchange } = init as RequestInit & { exchange: Exchange };
    try {
      const response = await network.send(new URL(String(url)), {
        method,
        headers: Object.fromEntries(headers as Headers),
        body: body as Uint8Array | undefined,
        signal: exchange.signal,
      });
      const isStream = body && response.statusCode === 200 && !/json|html/.test(response.headers["content-type"] ?? "");
      if (!isStream) return await readWhole(response);
      exchange.stream = response;
      return new Response();
    } catch (error) {
      exchange.failure = error;
      throw error;
    }
  };
}

async function decode(response: Response): Promise<unknown> {
  const text = await response.text();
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

/** One provider, through its official SDK. Calls reject with a `ProviderError`, or with the signal's reason. */
export async function openClient(endpoint: Endpoint, network: Network) {
  const sdk = await loadSdk(endpoint, leanFetch(network));

  async function call(request: Omit<SdkRequest, "fetchOptions">, exchange: Exchange, hasImages = false) {
    exchange.signal.throwIfAborted();
    try {
      return await sdk.request({ ...request, fetchOptions: { exchange } }).asResponse();
    } catch (thrown) {
      exchange.signal.throwIfAborted();
      if (exchange.failure) throw unreachable(endpoint, exchange.failure);
      const { status, headers, error, message } = thrown as StatusError;
      throw classify(endpoint, { status, headers, body: error ?? message }, hasImages);
    }
  }

  return {
    get: async (path: string, query: object, signal: AbortSignal): Promise<unknown> =>
      decode(await call({ method: "get", path, query }, { signal })),

    /** Posts a ready-made body, and returns the stream of events unread. */
    async post(path: string, body: Uint8Array, signal: AbortSignal, hasImages: boolean): Promise<IncomingMessage> {
      const exchange: Exchange = { signal };
      const response = await call({ method: "post", path, body, headers: JSON_BODY }, exchange, hasImages);
      const { stream } = exchange;
      // The OpenAI SDK keeps its options until a full collection, and would keep every stream with them.
      exchange.stream = undefined;
      if (stream) return stream;
      throw classify(endpoint, { status: response.status, body: await decode(response) }, hasImages);
    },
  };
}
