import type { WireApi } from "../contract/choices.ts";

/** All that is needed to talk to one provider. */
export interface Endpoint {
  id: string;
  /** What sentences call it. */
  name: string;
  api: WireApi;
  baseUrl: string;
  key: string | undefined;
  /** Without a key: a sentence on why, and what to do. */
  whyNoKey?: string;
}

export function isOpenRouter({ id, baseUrl }: Endpoint): boolean {
  return id === "openrouter" || baseUrl.startsWith("https://openrouter.ai/");
}
