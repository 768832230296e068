import * as z from "zod";
import { bindingOf } from "../signature.ts";
import { AFTER_REASONING } from "../streams/responses.ts";
import type { SeenMessage } from "../types.ts";
import {
  checkOpenAiEffort,
  dataUrl,
  demand,
  effort,
  filledText,
  identifier,
  objectSchema,
  parse,
  parseArguments,
  pdfFile,
  type Reading,
  seenPdfs,
  seenResult,
  trackCalls,
} from "./rule.ts";

const part = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("input_text"), text: filledText }),
  z.strictObject({ type: z.literal("input_image"), image_url: dataUrl, detail: z.string().optional() }),
  z.strictObject({ type: z.literal("input_file"), ...pdfFile }),
]);
const orText = <Part extends z.ZodType>(type: string, schema: Part) =>
  z.preprocess((value) => (typeof value === "string" ? [{ type, text: value }] : value), z.array(schema).min(1));
const outputText = z.looseObject({ type: z.literal("output_text"), text: filledText });
const itemId = (prefix: string) => identifier.startsWith(prefix).optional();
const status = z.enum(["completed", "incomplete"]).optional();
const type = z.literal("message");

const item = z.discriminatedUnion("type", [
  z.discriminatedUnion("role", [
    z.strictObject({ type, role: z.literal("user"), content: orText("input_text", part) }),
    z.strictObject({
      type,
      role: z.literal("assistant"),
      id: itemId("msg"),
      status,
      phase: z.enum(["commentary", "final_answer"]).optional(),
      content: orText("output_text", outputText),
    }),
  ]),
  z.strictObject({
    type: z.literal("reasoning"),
    id: identifier.startsWith("rs"),
    summary: z.array(z.strictObject({ type: z.literal("summary_text"), text: z.string() })),
    encrypted_content: z.string().optional(),
  }),
  z.strictObject({
    type: z.literal("function_call"),
    id: itemId("fc"),
    status,
    call_id: identifier,
    name: identifier,
    arguments: z.string(),
  }),
  z.strictObject({ type: z.literal("function_call_output"), call_id: identifier, output: orText("input_text", part) }),
]);

const tool = z.strictObject({
  type: z.literal("function"),
  name: identifier,
  description: z.string(),
  parameters: objectSchema,
  strict: z.literal(false, "without `strict: false` the schema is held to strict mode"),
});

const requestSchema = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  store: z.literal(false, "without `store: false` the conversation is kept on the server"),
  instructions: z.string().optional(),
  tools: z.array(tool).optional(),
  input: z.array(z.preprocess((value: object) => ({ type: "message", ...value }), item)).min(1),
  reasoning: z.strictObject({ effort: effort.optional(), summary: z.string().optional() }).optional(),
  include: z.array(z.literal("reasoning.encrypted_content")).optional(),
  max_output_tokens: z.int().min(16).optional(),
  prompt_cache_key: z.string().max(64).optional(),
  temperature: z.number().optional(),
});

export function readResponses(body: unknown): Reading {
  const request = parse(requestSchema, body);
  checkOpenAiEffort(request.model, request.reasoning?.effort, request.temperature);
  const calls = trackCalls();
  const messages: SeenMessage[] = [];
  const images: Reading["images"] = [];
  const read = (parts: z.output<typeof part>[]) => {
    const found = parts.flatMap((part) => (part.type === "input_image" ? [part.image_url] : []));
    images.push(...found);
    return { text: parts.map((part) => (part.type === "input_text" ? part.text : "")).join(""), images: found.length };
  };
  const currentReply = () => {
    const last = messages.at(-1);
    if (last?.role === "assistant") return last;
    calls.expectAnswered();
    const reply: SeenMessage = { role: "assistant", text: "", thinking: false, calls: [] };
    messages.push(reply);
    return reply;
  };

  for (const [index, item] of request.input.entries()) {
    if (item.type === "function_call_output") {
      calls.result(item.call_id);
      const output = read(item.output);
      messages.push(seenResult(output.text, output.images));
    } else if (item.type === "message" && item.role === "user") {
      calls.expectAnswered();
      const pdfs = seenPdfs(item.content.flatMap((part) => (part.type === "input_file" ? part.filename : [])));
      messages.push({ role: "user", ...read(item.content), ...pdfs });
    } else if (item.type === "reasoning") {
      const gone = `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`;
      demand(item.encrypted_content, gone, { status: 404, code: "item_not_found" });
      const genuine = bindingOf(item.encrypted_content, "responses", item.id) !== undefined;
      demand(genuine, `The encrypted content for item ${item.id} could not be verified.`, {
        code: "invalid_encrypted_content",
      });
      const next = request.input[index + 1];
      const followed = next && "id" in next && next.id;
      demand(followed, `Item '${item.id}' of type 'reasoning' was provided without its required following item.`);
      currentReply().thinking = true;
    } else {
      const reply = currentReply();
      const orphan = item.id?.endsWith(AFTER_REASONING) && !reply.thinking;
      demand(!orphan, `Item '${item.id}' of type '${item.type}' was provided without its required 'reasoning' item.`);
      if (item.type === "message") reply.text += item.content.map(({ text }) => text).join("");
      else {
        calls.call(item.call_id);
        reply.calls.push({ name: item.name, input: parseArguments(item.arguments) });
      }
    }
  }
  calls.expectAnswered();
  return { system: request.instructions ?? "", tools: request.tools?.map(({ name }) => name) ?? [], messages, images };
}
