import type { WireApi } from "../../../app/contract/choices.ts";
import { CHARS_PER_TOKEN } from "../streams/stream.ts";
import { readAnthropic } from "./anthropic.ts";
import { readChat } from "./chat.ts";
import { checkImages } from "./images.ts";
import { readResponses } from "./responses.ts";
import { demand, Rejection } from "./rule.ts";

const TOKENS_PER_IMAGE = 1600;
const READERS = { anthropic: readAnthropic, "openai-responses": readResponses, "openai-chat": readChat };

const OVERFLOW: Record<WireApi, (tokens: number, window: number) => string> = {
  anthropic: (tokens, window) => `prompt is too long: ${tokens} tokens > ${window} maximum`,
  "openai-responses": () => "Your input exceeds the context window of this model.",
  "openai-chat": (tokens, window) =>
    `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens.`,
};

function parseBody(raw: Buffer): Record<string, unknown> {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(raw), (key, value) => {
      if (!key.isWellFormed() || (typeof value === "string" && !value.isWellFormed()))
        throw new Error("lone surrogate");
      return value;
    });
  } catch (error) {
    throw new Rejection(`The request body is not valid JSON: ${error}`);
  }
}

/** Throws a `Rejection` for whatever the real service would refuse. */
export async function readRequest(api: WireApi, raw: Buffer, contextWindow: number) {
  const body = parseBody(raw);
  const model = String(body?.model);
  const unknown = api === "anthropic" ? `model: ${model}` : `The model \`${model}\` does not exist.`;
  demand(!model.includes("missing"), unknown, { status: 404 });

  const { images, binding, ...seen } = READERS[api](body);
  demand(new Set(seen.tools).size === seen.tools.length, "tools: Tool names must be unique.");
  demand(seen.messages[0]?.role === "user", "The conversation must start with a user message.");
  demand(seen.messages.at(-1)?.role !== "assistant", "The conversation must end with a user message.");
  await checkImages(images);

  const chars = JSON.stringify([seen.system, body.tools, seen.messages]).length;
  const inputTokens = Math.ceil(chars / CHARS_PER_TOKEN) + images.length * TOKENS_PER_IMAGE;
  demand(inputTokens <= contextWindow, OVERFLOW[api](inputTokens, contextWindow), { code: "context_length_exceeded" });
  return { seen: { api, model, body, raw, ...seen }, context: { model, inputTokens, binding } };
}
