import type { Endpoint } from "../endpoint.ts";

/** The part that both SDKs share. It gives a request its address, credentials and version. */
interface Sdk {
  buildRequest(options: {
    method: "get" | "post";
    path: string;
    query?: object;
  }): Promise<{ url: string; req: { headers: Headers } }>;
}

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
export async function loadSdk({ api, baseUrl, key }: Endpoint): Promise<Sdk> {
  const options = {
    baseURL: baseUrl,
    // Without any key an SDK looks for credentials of its own. The header is removed below.
    apiKey: key ?? "none",
    defaultHeaders: { "x-stainless-timeout": null, ...(key ? {} : { authorization: null }) },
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
