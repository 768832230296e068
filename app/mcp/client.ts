import {
  Client,
  type FetchLike,
  type OAuthClientProvider,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { formatBytes } from "../contract/format-bytes.ts";
import { pastJsonLimits } from "../contract/json-limits.ts";
import type { Catalog } from "./catalog.ts";
import type { ServerConfig } from "./config.ts";
import { SILENT } from "./credentials.ts";
import { MAX_MESSAGE_BYTES } from "./stdio.ts";

// Everything that needs the MCP library, which is loaded only when a server first starts.

export { stdioTransport } from "./stdio.ts";

/** Ends a list that never does. */
const MAX_PAGES = 100;
/** Of tools, and of prompts. */
const MAX_LISTED = 1_000;
/** A description is sent with every request once its tool is loaded. */
const MAX_DESCRIPTION_CHARS = 2_000;
const MAX_INSTRUCTIONS_CHARS = 4_000;
/** A schema is stored, and read at each start. One that is longer is as good as none to a model. */
const MAX_STORED_SCHEMA_CHARS = 256_000;
const EVENT_ENDS = ["\n\n", "\r\n\r\n"];

export function createClient(onListChanged: () => void): Client {
  const changes = { autoRefresh: false, onChanged: onListChanged };
  return new Client(
    { name: "parlor", version: "1" },
    {
      logger: SILENT,
      listMaxPages: MAX_PAGES,
      listChanged: { tools: changes, prompts: changes },
    },
  );
}

/** Bounds each answer. A stream of events may last for days, so there it bounds each event. */
const boundedFetch: FetchLike = async (address, init) => {
  const response = await fetch(address, init);
  const { body, headers, url, redirected } = response;
  if (!body) return response;
  const isStream = headers.get("content-type")?.includes("text/event-stream");
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      const endsEvent = isStream && EVENT_ENDS.some((end) => Buffer.from(chunk).includes(end));
      bytes = endsEvent ? 0 : bytes + chunk.length;
      if (bytes > MAX_MESSAGE_BYTES) throw new Error(`It sent over ${formatBytes(MAX_MESSAGE_BYTES)}`);
      stream.enqueue(chunk);
    },
  });
  const bounded = new Response(body.pipeThrough(counter), response);
  return Object.defineProperties(bounded, { url: { value: url }, redirected: { value: redirected } });
};

export function remoteTransport({ url = "", type, headers }: ServerConfig, authProvider?: OAuthClientProvider) {
  const options = { authProvider, requestInit: { headers }, fetch: boundedFetch };
  const address = new URL(url);
  const isOlder = type ? type === "sse" : /\/sse\/?$/.test(address.pathname);
  return new (isOlder ? SSEClientTransport : StreamableHTTPClientTransport)(address, options);
}

/** Past the limits, its tool takes any object, and the server's other tools still work. */
function storedSchema(schema: object, mask: (text: string) => string): Record<string, unknown> {
  const json = JSON.stringify(schema);
  if (json.length > MAX_STORED_SCHEMA_CHARS || pastJsonLimits(json)) return { type: "object" };
  return JSON.parse(json, (_, value) => (typeof value === "string" ? mask(value) : value));
}

export async function listCatalog(
  client: Client,
  mask: (text: string) => string,
  signal: AbortSignal,
): Promise<Catalog> {
  const options = { signal, cacheMode: "bypass" } as const;
  const offers = client.getServerCapabilities();
  const [listed, prompted] = await Promise.all([
    offers?.tools && client.listTools(undefined, options),
    // Some servers declare prompts that they do not have, and their tools still work.
    offers?.prompts && client.listPrompts(undefined, options).catch(() => undefined),
  ]);
  const short = (text = "", chars = MAX_DESCRIPTION_CHARS) => mask(text).slice(0, chars).toWellFormed();
  const tools = new Map(listed?.tools.slice(0, MAX_LISTED).map((tool) => [tool.name, tool]));
  return {
    instructions: short(client.getInstructions(), MAX_INSTRUCTIONS_CHARS),
    tools: [...tools.values()].map(({ name, title, description = title, inputSchema, annotations }) => ({
      name,
      description: short(description),
      inputSchema: storedSchema(inputSchema, mask),
      readOnly: annotations?.readOnlyHint === true,
    })),
    prompts: (prompted?.prompts ?? []).slice(0, MAX_LISTED).map(({ name, description, arguments: all = [] }) => ({
      name,
      description: short(description),
      arguments: all.map((one) => ({ name: one.name, description: short(one.description), required: !!one.required })),
    })),
  };
}

/**
 * `refusal`: the server itself answered with an error. `expired`: it no longer knows the session, as after a restart.
 * `lost`: the connection is no more use.
 */
export function kindOf(error: unknown): "sign-in" | "timeout" | "refusal" | "expired" | "lost" {
  if (error instanceof UnauthorizedError || (error instanceof SdkHttpError && error.status === 401)) return "sign-in";
  // The protocol says 404, and servers built from its examples say 400.
  if (error instanceof SdkHttpError && error.status < 500)
    return [400, 404].includes(error.status) ? "expired" : "refusal";
  if (error instanceof ProtocolError) return "refusal";
  if (!(error instanceof SdkError)) return "lost";
  if (error.code === SdkErrorCode.RequestTimeout) return "timeout";
  return error.code === SdkErrorCode.InvalidResult ? "refusal" : "lost";
}
