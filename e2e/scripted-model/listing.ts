const ANTHROPIC_MODELS = [
  ["claude-opus-5-6", "Claude Opus 5.6", 1_000_000, 128_000],
  ["claude-sonnet-5-6", "Claude Sonnet 5.6", 1_000_000, 128_000],
  ["claude-haiku-4-5", "Claude Haiku 4.5", 200_000, 64_000],
] as const;
const OPENAI_MODELS = ["gpt-6.2-sol", "gpt-6.3-astra", "gpt-6-luna"];

/** Pages are this short whatever the client asks for, so that paging is always exercised. */
const PAGE_SIZE = 2;

/** One page of `/v1/models`. */
export function listModels(anthropic: boolean, query: URLSearchParams, openAiIds = OPENAI_MODELS): object {
  const models = anthropic
    ? ANTHROPIC_MODELS.map(([id, display_name, max_input_tokens, max_tokens]) => {
        return { type: "model", id, display_name, max_input_tokens, max_tokens, capabilities: null };
      })
    : openAiIds.map((id) => ({ object: "model", id, owned_by: "system" }));
  const start = models.findIndex(({ id }) => id === query.get(anthropic ? "after_id" : "after")) + 1;
  const data = models.slice(start, start + PAGE_SIZE);
  const has_more = start + PAGE_SIZE < models.length;
  return { object: "list", data, has_more, first_id: data[0]?.id, last_id: data.at(-1)?.id };
}
