import { sign } from "../signature.ts";
import { callsOf, deltasOf, namedEvent, randomId, type StreamWriter, usageOf } from "./stream.ts";

export const anthropicStream: StreamWriter = (step, context = {}) => {
  let blocks = 0;
  const block = (start: object, deltas: object[]) => {
    const index = blocks++;
    return [
      namedEvent("content_block_start", { index, content_block: start }),
      ...deltas.map((delta) => namedEvent("content_block_delta", { index, delta })),
      namedEvent("content_block_stop", { index }),
    ];
  };
  const { input, cacheRead, cacheWrite, output } = usageOf(step, context);
  const usage = {
    input_tokens: input - cacheRead - cacheWrite,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
    output_tokens: 1,
  };
  const message = {
    id: randomId("msg_"),
    type: "message",
    role: "assistant",
    model: context.model,
    content: [],
    usage,
  };

  const thinking =
    step.thinking === undefined
      ? []
      : block({ type: "thinking", thinking: "", signature: "" }, [
          ...deltasOf(step.thinking, step).map((thinking) => ({ type: "thinking_delta", thinking })),
          { type: "signature_delta", signature: sign("anthropic", step.thinking, context.binding) },
        ]);
  const text = step.text
    ? block(
        { type: "text", text: "" },
        deltasOf(step.text, step).map((text) => ({ type: "text_delta", text })),
      )
    : [];
  const calls = callsOf(step, () => randomId("toolu_")).flatMap(({ id, name, json }) =>
    block(
      { type: "tool_use", id, name, input: {} },
      deltasOf(json, step).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ),
  );
  const stop = step.stop === "length" ? "max_tokens" : (step.stop ?? (calls.length ? "tool_use" : "end_turn"));

  return {
    opening: [namedEvent("message_start", { message }), ...thinking, ...text],
    ending: [
      ...calls,
      namedEvent("message_delta", { delta: { stop_reason: stop }, usage: { output_tokens: output } }),
      namedEvent("message_stop"),
    ],
    failure: namedEvent("error", { error: { type: "overloaded_error", message: "Overloaded" } }),
  };
};
