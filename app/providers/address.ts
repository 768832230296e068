import type { WireApi } from "../contract/choices.ts";
import { ParlorError } from "../contract/errors.ts";

/** What people paste after the base address, and the SDK would then add a second time. */
const ANTHROPIC_PATH = /(\/v1(\/messages)?)?\/*$/;
const OPENAI_PATH = /(\/chat\/completions|\/responses)?\/*$/;

/** One spelling for each address, so that a key can be bound to it. Errors never quote it: it may hold a secret. */
export function normaliseAddress(typed: string, api: WireApi): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ParlorError("invalid", "The address must be a URL that starts with http:// or https://.");
  if (url.username || url.password || url.search || url.hash)
    throw new ParlorError("invalid", "The address cannot hold a password, a ? or a #. Give the key separately.");
  return url.origin + url.pathname.replace(api === "anthropic" ? ANTHROPIC_PATH : OPENAI_PATH, "");
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1])$/.test(hostname);
}
