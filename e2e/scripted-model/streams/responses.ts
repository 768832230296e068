import { sign } from "../signature.ts";
import { callsOf, deltasOf, namedEvent, randomId, type StreamWriter, usageOf } from "./stream.ts";

/** Ends the id of an item that may only be replayed after its reasoning. */
export const AFTER_REASONING = "r";

const STOPS: Record<string, string> = { length: "max_output_tokens", refusal: "content_filter" };

export const responsesStream: StreamWriter = (step, context = {}) => {
  const output: object[] = [];
  const item = (done: { id: string; [field: string]: unknown }, empty: object, deltaType: string, text: string) => {
    const output_index = output.push(done) - 1;
    return [
      namedEvent("response.output_item.added", { output_index, item: { ...done, ...empty } }),
      ...deltasOf(text, step).map((delta) => namedEvent(deltaType, { output_index, item_id: done.id, delta })),
      namedEvent("response.output_item.done", { output_index, item: done }),
    ];
  };
  const itemId = (prefix: string) => randomId(prefix) + (step.thinking === undefined ? "" : AFTER_REASONING);
  const response = { id: randomId("resp_"), object: "response", model: context.model };

  const reasoning = (text: string) => {
    const id = randomId("rs_");
    const summary = text ? [{ type: "summary_text", text }] : [];
    const done = { id, type: "reasoning", summary, encrypted_content: sign("responses", id) };
    return item(done, { summary: [], encrypted_content: "partial" }, "response.reasoning_summary_text.delta", text);
  };
  const message = (text: string) => {
    const content = [{ type: "output_text", text, annotations: [] }];
    const phase = step.calls?.length ? "commentary" : "final_answer";
    const done = { id: itemId("msg_"), type: "message", role: "assistant", status: "completed", phase, content };
    return item(done, { content: [], status: "in_progress" }, "response.output_text.delta", text);
  };
  const opening = [
    namedEvent("response.created", { response: { ...response, status: "in_progress", output: [] } }),
    ...(step.thinking === undefined ? [] : reasoning(step.thinking)),
    ...(step.text ? message(step.text) : []),
  ];
  const calls = callsOf(step, () => randomId("call_")).flatMap(({ id, name, json }) => {
    const done = { id: itemId("fc_"), type: "function_call", status: "completed", call_id: id, name, arguments: json };
    return item(done, { arguments: "", status: "in_progress" }, "response.function_call_arguments.delta", json);
  });

  const used = usageOf(step, context);
  const usage = {
    input_tokens: used.input,
    input_tokens_details: { cached_tokens: used.cacheRead, cache_write_tokens: used.cacheWrite },
    output_tokens: used.output,
    total_tokens: used.input + used.output,
  };
  const reason = step.stop && (STOPS[step.stop] ?? step.stop);
  const status = reason ? "incomplete" : "completed";
  const incomplete_details = reason ? { reason } : null;
  const error = { code: "server_error", message: "The server had an error while processing your request." };

  return {
    opening,
    ending: [
      ...calls,
      namedEvent(`response.${status}`, { response: { ...response, status, incomplete_details, output, usage } }),
    ],
    failure: namedEvent("response.failed", { response: { ...response, status: "failed", error } }),
  };
};
