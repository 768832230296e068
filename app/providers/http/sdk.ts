import type { Endpoint } from "../endpoint.ts";

export interface SdkRequest {
  method: "get" | "post";
  path: string;
  query?: object;
  body?: Uint8Array;
  headers?: Record<string, string>;
  fetchOptions: object;
}

/** The part that both SDKs share. */
interface Sdk {
  request(options: SdkRequest): { asResponse(): Promise<Response> };
}

/** The longest delay that a timer accepts: the engine's stall limit is the only time-out. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** No option stops a constructor from reading this variable and sending its headers to any address. */
function hiding(variable: string, construct: () => Sdk): Sdk {
  const value = process.env[variable];
  if (value === undefined) return construct();
  delete process.env[variable];
  try {
    return construct();
  } finally {
    process.env[variable] = value;
  }
}

/** Every option that has an environment variable behind it is given, so none is read. */
export async function loadSdk({ api, baseUrl, key }: Endpoint, fetch: typeof globalThis.fetch): Promise<Sdk> {
  const options = {
    baseURL: baseUrl,
    // Without any key an SDK looks for credentials of its own. The header is removed below.
    apiKey: key ?? "none",
    defaultHeaders: { "x-stainless-timeout": null, ...(key ? {} : { authorization: null }) },
    fetch,
    maxRetries: 0,
    timeout: NO_TIMEOUT_MS,
    logLevel: "off",
  } as const;

  if (api === "anthropic") {
    const { BaseAnthropic } = await import("@anthropic-ai/sdk/client");
    const unused = { authToken: null, webhookKey: null, openTelemetry: false } as const;
    return hiding("ANTHROPIC_CUSTOM_HEADERS", () => new BaseAnthropic({ ...options, ...unused }));
  }
  const { OpenAI } = await import("openai/client");
  const unused = { adminAPIKey: null, organization: null, project: null, webhookSecret: null };
  return hiding("OPENAI_CUSTOM_HEADERS", () => new OpenAI({ ...options, ...unused }));
}
