import type { Endpoint } from "./endpoint.ts";
import { ProviderError, type ProviderErrorKind } from "./provider-error.ts";

/** What a server said in refusing. A failure in the middle of a stream has no status. */
export interface Refusal {
  status?: number;
  headers?: Headers;
  body: unknown;
}

/** Enough for any real message; a proxy's error page can be far longer. */
const MAX_DETAIL_CHARS = 2000;

const BILLING =
  /spend_limit|insufficient_quota|credit.balance|usage_limit_exceeded|billing_error|specified (\w+ )?API usage limits/i;
const BAD_KEY = /authentication_error|invalid_api_key|api key not valid|incorrect api key|valid api key/i;
const OVERFLOW =
  /prompt (is )?too long|exceeds the context window|context_length_exceeded|maximum context length|exceeds the available context size|greater than the context length|input token count.*exceeds|maximum prompt length|reduce the length|exceed context limit/i;
const NAMED_WINDOW =
  /(?:> |maximum (?:context|prompt) length (?:is|of) |context (?:size|length|window) (?:of |\()|tokens allowed \(|n_ctx\W+)(\d{4,})|(\d{4,}) maximum context length/i;
const REASONING =
  /signature.*thinking|thought.?signature|bound to a different|redacted_thinking|encrypted.content|reasoning_content|'reasoning' item|of type 'reasoning'|item with id 'rs_/i;
const IMAGE = /image|\bpdf\b|\.document\b|input_file|file_data|vision\b|multi-?modal|media_processing/i;
const FILTER = /content.filter|content.policy|invalid_prompt|guardrail_intervened|\bflagged\b|^sensitive\b/i;
const MODEL =
  /model_not_found|not_found_error|no endpoints found|data retention|does not support tools|(invalid|unknown|not a valid|access to) model|model.*(not exist|not found|decommissioned|deprecated|retired)/i;

interface ErrorBody {
  error?: unknown;
  message?: unknown;
  detail?: unknown;
  type?: unknown;
  code?: unknown;
  status_code?: unknown;
  details?: { error_code?: unknown };
  metadata?: { raw?: unknown };
}

/** Finds the error inside each service's wrapping. */
function unwrap(body: unknown): ErrorBody {
  if (Array.isArray(body)) return unwrap(body[0]);
  if (typeof body !== "object" || body === null) return { message: body };
  const { error } = body as ErrorBody;
  return error ? unwrap(error) : body;
}

const asText = (value: unknown) => (typeof value === "string" ? value : value ? JSON.stringify(value) : "");

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const candidates = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    after ? Number(after) * 1000 : Number.NaN,
    Math.max(0, Date.parse(after) - Date.now()),
  ];
  return candidates.find((ms) => Number.isFinite(ms) && ms >= 0);
}

function diagnose(
  { name, baseUrl, whyNoKey }: Endpoint,
  status: number | undefined,
  words: string,
  { shouldRetry, hasImages }: { shouldRetry: string | null | undefined; hasImages: boolean },
): [kind: ProviderErrorKind, message: string, isRateLimit?: true] {
  if (status === 402 || BILLING.test(words))
    return ["billing", `Your ${name} account is out of credit or over its spending limit. Mend that, then retry.`];
  if (status === 401 || BAD_KEY.test(words))
    return ["key", whyNoKey ?? `${name} did not accept the key. Check it in Settings.`];
  if (status && status >= 300 && status < 400)
    return ["request", `${baseUrl} redirects elsewhere, where Parlor will not take a key. Correct it in Settings.`];

  const isLimited = status === 429 || /rate_limit/.test(words);
  if (!isLimited) {
    if (OVERFLOW.test(words)) return ["overflow", "This conversation is too long for the model's context window."];
    if (status === 413) return [hasImages ? "image" : "overflow", `This conversation is larger than ${name} accepts.`];
    if (REASONING.test(words)) return ["reasoning", `${name} did not accept the model's earlier reasoning.`];
    if (hasImages && IMAGE.test(words)) return ["image", `${name} did not accept an image in this conversation.`];
    if (FILTER.test(words)) return ["filter", `${name}'s content filter refused this request.`];
    if (MODEL.test(words) || (status === 404 && /model/i.test(words)))
      return ["model", `${name} does not offer this model to you. Choose another.`];
  }
  // The model's own slip, which the next sample is unlikely to repeat.
  if (/tool_use_failed/.test(words)) return ["transient", "The model wrote a tool call that could not be used."];

  const passes = status ? status >= 500 || [408, 409, 429].includes(status) : !/invalid_request|permission/.test(words);
  if (shouldRetry ? shouldRetry === "true" : passes) {
    if (isLimited) return ["transient", `${name} is limiting how fast you can send requests.`, true];
    return [
      "transient",
      status === 529 || /overloaded/i.test(words) ? `${name} is overloaded.` : `${name} had an error.`,
    ];
  }
  if (status === 403) return ["key", whyNoKey ?? `${name} does not allow this key to do that. Check it in Settings.`];
  if (status && (status < 300 || status === 404 || status === 405))
    return ["request", `${baseUrl} does not answer like a model server. Check its address and format in Settings.`];
  return ["request", `${name} refused the request.`];
}

/** Servers quote the key that they refuse. */
export function safeDetail({ key }: Endpoint, words: string): string | undefined {
  return (key ? words.replaceAll(key, "[key]") : words).trim().slice(0, MAX_DETAIL_CHARS) || undefined;
}

export function classify(endpoint: Endpoint, { status, headers, body }: Refusal, hasImages = false): ProviderError {
  const error = unwrap(body);
  // OpenRouter keeps the words of the service behind it in `metadata.raw`.
  const said = [error.message ?? error.detail, error.metadata?.raw].map(asText).join("\n");
  // The patterns backtrack, so they see only this much.
  const opening = said.slice(0, MAX_DETAIL_CHARS);
  const codes = [error.code, error.type, error.details?.error_code].map(asText).join(" ").slice(0, MAX_DETAIL_CHARS);
  const named = [error.status_code, error.code].map(Number).find((code) => code >= 400 && code < 600);
  const [kind, message, isRateLimit] = diagnose(
    endpoint,
    status && status >= 300 ? status : (named ?? status),
    `${codes} ${opening}`,
    { shouldRetry: headers?.get("x-should-retry"), hasImages },
  );
  const detail = safeDetail(endpoint, said.trim() || `${status ?? ""} ${codes}`);
  const [, after, before] = (kind === "overflow" && NAMED_WINDOW.exec(opening.replace(/(?<=\d),(?=\d{3})/g, ""))) || [];
  const contextWindow = Number(after ?? before) || undefined;
  return new ProviderError(kind, message, { detail, retryAfterMs: retryAfterMs(headers), isRateLimit, contextWindow });
}
