import { sign } from "../signature.ts";
import { callsOf, deltasOf, randomId, type StreamWriter, usageOf } from "./stream.ts";

const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;

export const isMistral = (model: string) => /^mistral-.*latest$/.test(model);

/** Plays Gemini or Mistral when the model is one of theirs. */
export const chatStream: StreamWriter = (step, context = {}) => {
  const { model = "" } = context;
  const head = { id: randomId("chatcmpl-"), object: "chat.completion.chunk", model };
  const chunk = (delta: object, finish_reason: string | null = null) =>
    event({ ...head, choices: [{ index: 0, delta, finish_reason }] });

  const thought = (text: string) =>
    isMistral(model)
      ? { content: [{ type: "thinking", thinking: [{ type: "text", text }] }] }
      : { reasoning_content: text };
  const freshId = () => (isMistral(model) ? randomId("", 9) : randomId("call_"));
  const calls = callsOf(step, freshId).flatMap(({ id, name, json }, index) => {
    if (model.startsWith("gemini")) {
      const extra_content = { google: { thought_signature: sign("gemini", "call") } };
      return [chunk({ tool_calls: [{ id, type: "function", function: { name, arguments: json }, extra_content }] })];
    }
    return [
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
      ...deltasOf(json, step).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
    ];
  });
  const stop = step.stop === "refusal" ? "content_filter" : (step.stop ?? (calls.length ? "tool_calls" : "stop"));
  const used = usageOf(step, context);
  const usage = {
    prompt_tokens: used.input,
    prompt_tokens_details: { cached_tokens: used.cacheRead, cache_write_tokens: used.cacheWrite },
    completion_tokens: used.output,
    total_tokens: used.input + used.output,
  };

  return {
    opening: [
      chunk({ role: "assistant", content: "" }),
      ...deltasOf(step.thinking ?? "", step).map((text) => chunk(thought(text))),
      ...deltasOf(step.text ?? "", step).map((content) => chunk({ content })),
    ],
    ending: [...calls, chunk({}, stop), event({ ...head, choices: [], usage }), "data: [DONE]\n\n"],
    failure: event({ error: { type: "server_error", message: "The server had an error.", code: null } }),
  };
};
