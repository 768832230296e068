import * as z from "zod";
import { bindingOf } from "../signature.ts";
import { isMistral } from "../streams/chat.ts";
import type { SeenMessage } from "../types.ts";
import {
  checkOpenAiEffort,
  dataUrl,
  demand,
  effort,
  filledText,
  gptVersion,
  identifier,
  objectSchema,
  parse,
  parseArguments,
  pdfFile,
  type Reading,
  seenResult,
  trackCalls,
} from "./rule.ts";

const callId = identifier.max(40);
const part = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: filledText }),
  z.strictObject({ type: z.literal("image_url"), image_url: z.strictObject({ url: dataUrl }) }),
  z.strictObject({ type: z.literal("file"), file: z.strictObject(pdfFile) }),
]);
const call = z.strictObject({
  id: callId,
  type: z.literal("function"),
  function: z.strictObject({ name: identifier, arguments: z.string() }),
  extra_content: z.strictObject({ google: z.strictObject({ thought_signature: z.string() }) }).optional(),
});
const reply = z.strictObject({
  role: z.literal("assistant"),
  content: z.string().nullish(),
  tool_calls: z.array(call).min(1).optional(),
  reasoning_content: z.string().optional(),
  reasoning_details: z.array(z.looseObject({ type: z.string() })).optional(),
});
const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("system"), content: filledText }),
  z.strictObject({ role: z.literal("user"), content: z.union([filledText, z.array(part).min(1)]) }),
  z.strictObject({ role: z.literal("tool"), tool_call_id: callId, content: filledText }),
  reply,
]);
const tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({ name: identifier, description: z.string(), parameters: objectSchema }),
});

const requestSchema = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  messages: z.array(message).min(1),
  tools: z.array(tool).min(1).optional(),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  reasoning_effort: effort.optional(),
  thinking: z.strictObject({ type: z.enum(["enabled", "disabled"]) }).optional(),
  // OpenRouter's own, for the ids that it gives to models.
  reasoning: z.strictObject({ effort }).optional(),
  cache_control: z.strictObject({ type: z.literal("ephemeral") }).optional(),
  temperature: z.number().optional(),
});
type Request = z.output<typeof requestSchema>;

function checkSettings(request: Request): void {
  const { model, reasoning_effort } = request;
  const version = gptVersion(model);
  checkOpenAiEffort(model, reasoning_effort, request.temperature);
  const reasonsWithTools = request.tools && reasoning_effort && reasoning_effort !== "none";
  demand(
    !(reasonsWithTools && version >= 5.4 && version <= 6.1),
    `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions.`,
  );
  demand(!(version >= 5 && request.max_tokens), "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.");
  demand(
    model.includes("/") || !(request.reasoning || request.cache_control),
    "Unrecognized request argument supplied.",
  );
  demand(!request.thinking || model.startsWith("deepseek"), "Unrecognized request argument supplied: thinking");
  if (isMistral(model))
    demand(!request.stream_options && !reasoning_effort, "Extra inputs are not permitted", { status: 422 });
}

/** What particular servers ask of a replayed reply. The model's id says which server this is. */
function checkDialect(model: string, { tool_calls = [], reasoning_content }: z.output<typeof reply>): void {
  if (model.startsWith("deepseek") && tool_calls.length)
    demand(reasoning_content !== undefined, "The `reasoning_content` in the thinking mode must be passed back.");
  if (isMistral(model)) demand(reasoning_content === undefined, "Extra inputs are not permitted", { status: 422 });
  for (const { id, extra_content } of tool_calls) {
    if (isMistral(model))
      demand(/^[a-zA-Z0-9]{9}$/.test(id), `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
    const signature = extra_content?.google.thought_signature ?? "";
    const signed =
      signature === "skip_thought_signature_validator" || bindingOf(signature, "gemini", "call") !== undefined;
    if (model.startsWith("gemini")) demand(signed, "Function call is missing a valid thought_signature.");
    else demand(!extra_content, "Unknown parameter: 'extra_content'.");
  }
}

export function readChat(body: unknown): Reading {
  const request = parse(requestSchema, body);
  checkSettings(request);
  const calls = trackCalls();
  const reading: Reading = {
    system: "",
    tools: request.tools?.map((tool) => tool.function.name) ?? [],
    messages: [],
    images: [],
  };
  const results = new Map<string, SeenMessage & { images: number }>();

  for (const [index, message] of request.messages.entries()) {
    if (message.role === "tool") {
      calls.result(message.tool_call_id);
      const result = seenResult(message.content, 0);
      results.set(message.tool_call_id, result);
      reading.messages.push(result);
      continue;
    }
    calls.expectAnswered();
    if (message.role === "system") {
      demand(index === 0, "A system message must come first.");
      reading.system = message.content;
    } else if (message.role === "user") {
      const afterResult = request.messages[index - 1]?.role === "tool";
      demand(!(afterResult && isMistral(request.model)), "Unexpected role 'user' after role 'tool'");
      const { content } = message;
      const user: SeenMessage = { role: "user", text: "", images: 0 };
      // A tool message holds only text, so its images follow in a user message, under a line that ends with its id.
      let owner: { images: number } = user;
      for (const part of typeof content === "string" ? [{ type: "text", text: content } as const] : content) {
        if (part.type === "file") {
          user.pdfs = [...(user.pdfs ?? []), part.file.filename];
          continue;
        }
        if (part.type === "image_url") {
          reading.images.push(part.image_url.url);
          owner.images++;
          continue;
        }
        owner = results.get(/(\S+):$/.exec(part.text.slice(-64))?.[1] ?? "") ?? user;
        if (owner === user) user.text += part.text;
      }
      if (user.text || user.images || !afterResult) reading.messages.push(user);
    } else {
      const { content, tool_calls = [] } = message;
      demand(content?.trim() || tool_calls.length, "An assistant message must have either content or tool_calls.");
      checkDialect(request.model, message);
      for (const { id } of tool_calls) calls.call(id);
      reading.messages.push({
        role: "assistant",
        text: content ?? "",
        thinking: Boolean(message.reasoning_content || message.reasoning_details),
        calls: tool_calls.map((call) => ({ name: call.function.name, input: parseArguments(call.function.arguments) })),
      });
    }
  }
  calls.expectAnswered();
  return reading;
}
