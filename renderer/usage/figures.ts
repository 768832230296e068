import type { Spend } from "../../app/contract/usage.ts";

export const tokensIn = ({ inputTokens, outputTokens }: Spend) => inputTokens + outputTokens;

/** The share of all input that was read from the provider's cache. */
export function cacheHitRate({ cacheReadTokens, inputTokens }: Spend): string {
  return inputTokens === 0 ? "–" : `${Math.floor((cacheReadTokens / inputTokens) * 100)}%`;
}
