import type { ChatCompletionContentPart } from "openai/resources/chat/completions";
import type { RequestWriter, WireModel } from "../format.ts";
import { type Content, dataUrl, pdfFile, resultText, type Turn, type TurnBlock } from "../legal-turns.ts";
import { RequestBytes } from "../request-bytes.ts";
import type { PromptSetup } from "../types.ts";
import { ceilingField, type Dialect, dialectOf, fixedFields, thinkingFields } from "./dialect.ts";
import type { ChatWire } from "./reply.ts";

/** Gemini's own word for a call that it did not sign. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };

function contentParts({ text, images, pdfs = [] }: Content): ChatCompletionContentPart[] {
  const pictures = images.map((image): ChatCompletionContentPart => {
    return { type: "image_url", image_url: { url: dataUrl(image) } };
  });
  const files = pdfs.map((pdf): ChatCompletionContentPart => ({ type: "file", file: pdfFile(pdf) }));
  return text ? [...files, { type: "text", text }, ...pictures] : pictures;
}

function replyMessage(blocks: TurnBlock<ChatWire>[], dialect: Dialect) {
  const thinking = blocks.filter((block) => block.type === "thinking");
  const reasoning = thinking.map(({ text, wire }) => (wire?.isReasoningContent ? text : "")).join("");
  const calls = blocks
    .filter((block) => block.type === "call")
    .map(({ id, name, input, wire }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
      extra_content: wire?.extraContent ?? (dialect === "gemini" ? UNSIGNED : undefined),
    }));
  const text = blocks.map((block) => (block.type === "text" ? block.text : "")).join("");
  return {
    role: "assistant",
    content: text || null,
    // DeepSeek wants the field even when it is empty.
    reasoning_content: reasoning || dialect === "deepseek" ? reasoning : undefined,
    reasoning_details: thinking.find(({ wire }) => wire?.details)?.wire?.details,
    tool_calls: calls.length ? calls : undefined,
  };
}

function wireMessages(turn: Turn, dialect: Dialect): { role: string; [field: string]: unknown }[] {
  if (turn.role === "user")
    return [{ role: "user", content: turn.images.length || turn.pdfs?.length ? contentParts(turn) : turn.text }];
  if (turn.role === "assistant") return [replyMessage(turn.blocks as TurnBlock<ChatWire>[], dialect)];
  const results = turn.results.map((result) => {
    return { role: "tool", tool_call_id: result.callId, content: resultText(result) || "(an image follows)" };
  });
  // A tool message holds only text.
  const pictures = turn.results.flatMap(({ callId, images }) =>
    images.length ? contentParts({ text: `From the result of tool call ${callId}:`, images }) : [],
  );
  return pictures.length ? [...results, { role: "user", content: pictures }] : results;
}

export function writeRequest(model: WireModel, { system, tools }: PromptSetup): RequestWriter {
  const dialect = dialectOf(model);
  const fixed = {
    model: model.id,
    ...fixedFields(dialect, model),
    tools: tools.length
      ? tools.map(({ name, description, parameters }) => ({
          type: "function",
          function: { name, description, parameters },
        }))
      : undefined,
  };
  const bytes = new RequestBytes(fixed, "messages");
  if (system.trim()) bytes.push({ role: "system", content: system });
  let lastRole = "system";

  return {
    path: "/chat/completions",
    isOwn: (writer) => writer === `${model.endpoint.id}/${model.id}`,
    callIds: dialect === "mistral" ? /^[a-zA-Z0-9]{9}$/ : /^[\w-]{1,40}$/,
    append(turn) {
      for (const message of wireMessages(turn, dialect)) {
        // Mistral refuses a user message straight after a result, which is where a steer goes.
        if (dialect === "mistral" && lastRole === "tool" && message.role === "user")
          bytes.push({ role: "assistant", content: "I have the results." });
        bytes.push(message);
        lastRole = message.role;
      }
    },
    body: (thinking, cap = model.outputLimit) =>
      bytes.close({ ...ceilingField(dialect, cap), ...thinkingFields(dialect, model, thinking, tools.length > 0) }),
  };
}
