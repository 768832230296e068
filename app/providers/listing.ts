import * as z from "zod";
import { EFFORTS, type ModelFacts, THINKING_TYPES } from "./catalog.ts";
import { classify } from "./classify.ts";
import { type Endpoint, isOpenRouter } from "./endpoint.ts";
import { type Client, openClient } from "./http/client.ts";
import type { Network } from "./http/network.ts";
import { ProviderError } from "./provider-error.ts";

/** What a provider offers, by its own ids. */
export type Listing = Map<string, ModelFacts>;

/** A person is waiting on the picker, and one silent server should not hold up the others for long. */
const LISTING_TIMEOUT_MS = 10_000;
/** Only a server whose cursor never ends has more. */
const MAX_PAGES = 50;
/** More than any gateway offers. Each is checked here, and sent to every picker. */
export const MAX_MODELS = 10_000;
const ANTHROPIC_PAGE_SIZE = 1000;

const NOT_FOR_CHAT = /embed|whisper|dall-e|moderation|rerank|transcribe|realtime|(^|-)(tts|sora|audio)\b|^gpt-image/;

/** Every server describes models in its own way. A field of an unexpected shape is only unknown. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const count = maybe(z.int().positive());
const support = maybe(z.object({ supported: z.boolean() }));
const modelSchema = z.object({
  id: z.string().min(1),
  name: maybe(z.string()),
  display_name: maybe(z.string()),
  lifecycle: maybe(z.string()),
  shutdown_date: maybe(z.string()),
  max_input_tokens: count,
  context_length: count,
  context_window: count,
  max_context_length: count,
  max_model_len: count,
  n_ctx: count,
  meta: maybe(z.object({ n_ctx: count })),
  max_tokens: count,
  max_completion_tokens: count,
  top_provider: maybe(z.object({ max_completion_tokens: count })),
  architecture: maybe(z.object({ input_modalities: z.array(z.string()) })),
  capabilities: maybe(
    z.object({
      vision: maybe(z.boolean()),
      image_input: support,
      pdf_input: support,
      effort: maybe(z.record(z.string(), support)),
      thinking: maybe(z.object({ types: z.record(z.string(), support) })),
    }),
  ),
});
const items = z.array(z.unknown());
const pageSchema = z.union([
  // Ollama lists null when it has no models yet.
  z.object({ data: items.nullable(), has_more: maybe(z.boolean()) }),
  items.transform((data) => ({ data, has_more: false })),
]);

function factsOf(model: z.output<typeof modelSchema>): ModelFacts {
  const { vision, image_input, pdf_input, effort, thinking } = model.capabilities ?? {};
  return {
    name: model.display_name ?? model.name,
    contextWindow:
      model.max_input_tokens ??
      model.context_length ??
      model.context_window ??
      model.max_context_length ??
      model.max_model_len ??
      model.n_ctx ??
      model.meta?.n_ctx,
    maxOutput: model.max_tokens ?? model.max_completion_tokens ?? model.top_provider?.max_completion_tokens,
    vision: image_input?.supported ?? vision ?? model.architecture?.input_modalities.includes("image"),
    pdf: pdf_input?.supported ?? model.architecture?.input_modalities.includes("file"),
    efforts: effort && EFFORTS.filter((name) => effort[name]?.supported),
    thinkingTypes: thinking && THINKING_TYPES.filter((name) => thinking.types[name]?.supported),
  };
}

async function readPages(endpoint: Endpoint, client: Client, signal: AbortSignal): Promise<Listing> {
  const isAnthropic = endpoint.api === "anthropic";
  const listing: Listing = new Map();
  let room = MAX_MODELS;
  let after: string | undefined;
  for (let pages = 0; pages < MAX_PAGES && room > 0; pages++) {
    const body = isAnthropic
      ? await client.get("/v1/models", { limit: ANTHROPIC_PAGE_SIZE, after_id: after }, signal)
      : await client.get("/models", { after }, signal);
    const page = pageSchema.safeParse(body).data;
    if (!page) throw classify(endpoint, { status: 200, body });
    const models = (page.data ?? []).slice(0, room).map((model) => modelSchema.safeParse(model).data);
    room -= models.length;
    for (const model of models) {
      if (!model || NOT_FOR_CHAT.test(model.id)) continue;
      const isGone = model.lifecycle === "retired" || Date.parse(model.shutdown_date ?? "") < Date.now();
      if (!isGone) listing.set(model.id.replace(/^models\/(?=gemini)/, ""), factsOf(model));
    }
    after = models.at(-1)?.id;
    if (!page.has_more || !after) break;
  }
  return listing;
}

/** Rejects with a `ProviderError`. It succeeds only if the key is good. */
export async function fetchListing(endpoint: Endpoint, network: Network): Promise<Listing> {
  const client = await openClient(endpoint, network);
  const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
  try {
    // OpenRouter shows its models to anyone.
    if (isOpenRouter(endpoint)) await client.get("/key", {}, signal);
    return await readPages(endpoint, client, signal);
  } catch (error) {
    if (error !== signal.reason) throw error;
    throw new ProviderError(
      "transient",
      `${endpoint.name} did not answer within ${LISTING_TIMEOUT_MS / 1000} seconds.`,
    );
  }
}
