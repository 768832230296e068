import * as z from "zod";
import { bindingOf, digest } from "../signature.ts";
import type { SeenMessage } from "../types.ts";
import {
  demand,
  filledText,
  identifier,
  objectSchema,
  parse,
  pdfData,
  type Reading,
  seenPdfs,
  trackCalls,
} from "./rule.ts";

const MAX_CACHE_MARKS = 4;

const cache_control = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() }).optional();
const text = z.strictObject({ type: z.literal("text"), text: filledText, cache_control });
const image = z.strictObject({
  type: z.literal("image"),
  source: z.strictObject({ type: z.literal("base64"), media_type: z.string(), data: z.string() }),
  cache_control,
});
const pdf = z.strictObject({
  type: z.literal("document"),
  title: z.string(),
  source: z.strictObject({ type: z.literal("base64"), media_type: z.literal("application/pdf"), data: pdfData }),
  cache_control,
});
const orText = <Block extends z.ZodType>(block: Block) =>
  z.preprocess((value) => (typeof value === "string" ? [{ type: "text", text: value }] : value), z.array(block).min(1));
const result = z.strictObject({
  type: z.literal("tool_result"),
  tool_use_id: identifier,
  content: orText(z.discriminatedUnion("type", [text, image])),
  is_error: z.boolean().optional(),
  cache_control,
});
const replyBlock = z.discriminatedUnion("type", [
  text,
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal("redacted_thinking"), data: z.string() }),
  z.strictObject({
    type: z.literal("tool_use"),
    id: identifier,
    name: identifier,
    input: z.looseObject({}),
    cache_control,
  }),
]);
const message = z.discriminatedUnion("role", [
  z.strictObject({
    role: z.literal("user"),
    content: orText(z.discriminatedUnion("type", [text, image, pdf, result])),
  }),
  z.strictObject({ role: z.literal("assistant"), content: orText(replyBlock) }),
]);
const display = z.enum(["summarized", "omitted"]).optional();
const input_schema = objectSchema.refine(
  (schema) => !(schema.anyOf || schema.oneOf || schema.allOf),
  "input_schema does not support oneOf, allOf, or anyOf at the top level",
);

/** `temperature`, `top_p` and `top_k` are refused with every other unknown field. */
const requestSchema = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  max_tokens: z.int().positive(),
  system: orText(text).optional(),
  tools: z.array(z.strictObject({ name: identifier, description: z.string(), input_schema, cache_control })).optional(),
  messages: z.array(message).min(1),
  thinking: z
    .discriminatedUnion("type", [
      z.strictObject({ type: z.literal("adaptive"), display }),
      z.strictObject({ type: z.literal("enabled"), budget_tokens: z.int().min(1024), display }),
      z.strictObject({ type: z.enum(["disabled", "between_tools"]) }),
    ])
    .optional(),
  output_config: z.strictObject({ effort: z.enum(["low", "medium", "high", "xhigh", "max"]) }).optional(),
  cache_control,
});
type Request = z.output<typeof requestSchema>;
type Block = Request["messages"][number]["content"][number];

const THINKING_TYPES: [model: RegExp, accepted: string[]][] = [
  [/sonnet-5-5/, ["adaptive", "between_tools"]],
  [/(opus|sonnet)-5-[5-9]|fable/, ["adaptive"]],
  [/(opus|sonnet|haiku)-5|-4-[78]/, ["adaptive", "disabled"]],
  [/-4-6/, ["adaptive", "enabled", "disabled"]],
  [/claude-\w+-4/, ["enabled", "disabled"]],
];

function checkSettings({ model, thinking, output_config, max_tokens }: Request): void {
  const accepted = THINKING_TYPES.find(([pattern]) => pattern.test(model))?.[1];
  const effort = output_config?.effort;
  const adaptive = accepted?.includes("adaptive") ?? true;
  if (thinking && accepted)
    demand(accepted.includes(thinking.type), `"thinking.type.${thinking.type}" is not supported for this model.`);
  if (thinking?.type === "enabled")
    demand(thinking.budget_tokens < max_tokens, "`max_tokens` must be greater than `thinking.budget_tokens`.");
  if (thinking?.type === "disabled")
    demand(effort !== "xhigh" && effort !== "max", "Thinking cannot be disabled at this effort.");
  demand(adaptive || !effort, "This model does not support the effort parameter.");
  demand(effort !== "xhigh" || !model.includes("-4-6"), "This model does not support effort level 'xhigh'.");
  const ceiling = adaptive ? 128_000 : 64_000;
  demand(max_tokens <= ceiling, `max_tokens: ${max_tokens} > ${ceiling}, the maximum allowed for ${model}`);
}

/**
 * A thinking block is bound to the system prompt, the tools and all earlier messages, and to the
 * thinking block before it: the oldest may be left out, but none from the middle.
 * Cache marks are counted, and are no part of what is signed.
 */
function checkPrefix({ system, tools, messages, cache_control }: Request): string {
  let marks = cache_control ? 1 : 0;
  const withoutMarks = (value: unknown) =>
    JSON.stringify(value, (key, inner) => {
      if (key !== "cache_control" || inner?.type !== "ephemeral") return inner;
      demand(++marks <= MAX_CACHE_MARKS, `A maximum of ${MAX_CACHE_MARKS} blocks with cache_control may be provided.`);
      return undefined;
    });
  let prefix = digest(withoutMarks([system, tools]));
  let previous = "";
  for (const [index, { role, content }] of messages.entries()) {
    const rest: Block[] = [];
    for (const block of content) {
      demand(block.type !== "redacted_thinking", `messages.${index}: Invalid \`data\` in \`redacted_thinking\` block`);
      if (block.type !== "thinking") {
        rest.push(block);
        continue;
      }
      const invalid = `messages.${index}: Invalid \`signature\` in \`thinking\` block`;
      const [boundTo, after] = bindingOf(block.signature, "anthropic", block.thinking)?.split(":") ?? [];
      demand(boundTo !== undefined, invalid);
      const inPlace = boundTo === prefix && (!previous || after === previous);
      demand(inPlace, `${invalid}. The block is bound to a different conversation.`);
      previous = digest(block.signature);
    }
    prefix = digest(prefix + withoutMarks([role, rest]));
  }
  return `${prefix}:${previous}`;
}

const textOf = (blocks: Block[]) => blocks.map((block) => (block.type === "text" ? block.text : "")).join("");

export function readAnthropic(body: unknown): Reading {
  const request = parse(requestSchema, body);
  checkSettings(request);
  const calls = trackCalls();
  const messages: SeenMessage[] = [];
  const images: Reading["images"] = [];
  const countImages = (blocks: Block[]) => {
    const found = blocks.filter((block) => block.type === "image");
    images.push(...found.map(({ source }) => ({ mediaType: source.media_type, base64: source.data })));
    return found.length;
  };

  for (const { role, content } of request.messages) {
    const rest: Block[] = [];
    for (const block of content) {
      if (block.type !== "tool_result") {
        rest.push(block);
        continue;
      }
      demand(rest.length === 0, "`tool_result` blocks must come first in their message.");
      calls.result(block.tool_use_id);
      const count = countImages(block.content);
      demand(!block.is_error || count === 0, "All content must be type `text` if `is_error` is true.");
      messages.push({ role: "result", text: textOf(block.content), isError: !!block.is_error, images: count });
    }
    calls.expectAnswered();
    if (role === "user") {
      const pdfs = seenPdfs(rest.flatMap((block) => (block.type === "document" ? block.title : [])));
      if (rest.length) messages.push({ role, text: textOf(rest), images: countImages(rest), ...pdfs });
      continue;
    }
    demand(rest.at(-1)?.type !== "thinking", "The final block in an assistant message cannot be `thinking`.");
    const uses = rest.filter((block) => block.type === "tool_use");
    for (const { id } of uses) calls.call(id);
    const thinking = rest.some((block) => block.type === "thinking");
    messages.push({ role, text: textOf(rest), thinking, calls: uses.map(({ name, input }) => ({ name, input })) });
  }

  const tools = request.tools?.map(({ name }) => name) ?? [];
  return { system: textOf(request.system ?? []), tools, messages, images, binding: checkPrefix(request) };
}
