/**
 * `transient` is worth trying again. `model`: unknown, retired or not offered to this account.
 * `reasoning` and `image`: the provider refused replayed reasoning or an image, and may accept the request without.
 * `filter`: a content filter refused the request. `request`: any other refusal.
 */
export type ProviderErrorKind =
  "transient" | "key" | "billing" | "model" | "overflow" | "reasoning" | "image" | "filter" | "request";

/** The message is a plain sentence; `detail` holds the provider's own words. Neither contains a key. */
export class ProviderError extends Error {
  readonly kind: ProviderErrorKind;
  readonly detail: string | undefined;
  readonly retryAfterMs: number | undefined;
  /** For `transient`: the provider wants fewer requests, from every agent. */
  readonly isRateLimit: boolean;

  /** For `overflow`, the window that the provider named. */
  readonly contextWindow: number | undefined;

  constructor(
    kind: ProviderErrorKind,
    message: string,
    more: Partial<Pick<ProviderError, "detail" | "retryAfterMs" | "isRateLimit" | "contextWindow">> = {},
  ) {
    super(message);
    this.kind = kind;
    this.detail = more.detail;
    this.retryAfterMs = more.retryAfterMs;
    this.isRateLimit = more.isRateLimit ?? false;
    this.contextWindow = more.contextWindow;
  }
}
