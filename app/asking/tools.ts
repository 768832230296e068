import { FIELD_TYPES, type Form, type Inquiry } from "../contract/asking.ts";
import type { Answer } from "../contract/pending.ts";
import type { Core } from "../engine/core.ts";
import { type Call, defineTool, type Tool, type ToolResult } from "../engine/tool.ts";
import { formInput, formOf, inquiryOf, questionInput } from "./questions.ts";

// Every request pays for these, so they say less than the inputs accept.
const STRING = { type: "string" };
const CHOICES = { choices: { type: "array", items: STRING }, multiple: { type: "boolean" } };
const FIELD = {
  type: "object",
  properties: { name: STRING, label: STRING, type: { type: "string", enum: FIELD_TYPES }, ...CHOICES },
};

/** Until the reply's other calls end, that message is only queued. */
const WROTE_INSTEAD = "The user replied with a message, which follows. If none does, they took it back: no answer.";

/** They count as reads, so that the questions of one reply are shown together. */
export function askingTools(core: Core): Tool[] {
  async function ask(call: Call, question: Inquiry | Form, said: (answer: Answer) => string): Promise<ToolResult> {
    // The model reads a message only after the whole reply's results, so a further card would hold it back.
    const isOvertaken = core.waits.ofSameReply(call.id).some(({ answer }) => answer?.by === "message");
    if (isOvertaken && core.waits.ofCall(call.id).length === 0)
      return { status: "error", text: "Not asked: the user has written to you. Read that first." };
    const answer = await call.ask(question);
    if (answer.allowed) return { text: said(answer) };
    if (answer.by === "message" && question.kind === "question") return { text: WROTE_INSTEAD };
    return { status: answer.by === "stop" ? "stopped" : "error", text: `No answer. ${whyNot(answer)}` };
  }

  return [
    defineTool({
      name: "ask_user",
      description: "Ask the user and wait. Only for what you cannot find out or decide.",
      input: questionInput,
      parameters: { type: "object", properties: { question: STRING, ...CHOICES }, required: ["question"] },
      effect: "read",
      run: async (input, call) => ask(call, inquiryOf(input), replyInWords),
    }),
    defineTool({
      name: "ask_form",
      description: "Ask several things at once. A field may also have required:false, min, max, default.",
      input: formInput,
      parameters: {
        type: "object",
        properties: { title: STRING, fields: { type: "array", items: FIELD } },
        required: ["title", "fields"],
      },
      effect: "read",
      run: async (input, call) => ask(call, formOf(input), ({ values }) => JSON.stringify(values)),
    }),
  ];
}

function replyInWords({ chosen = [], text }: Answer): string {
  const own = text ? [`The user ${chosen.length > 0 ? "added" : "answered"}: ${text}`] : [];
  return [...chosen.map((choice) => `The user chose: ${choice}`), ...own].join("\n");
}

function whyNot({ by, text = "" }: Answer): string {
  if (by === "stop") return "The user pressed Stop.";
  if (by === "message") return WROTE_INSTEAD;
  if (by === "expiry") return "Nobody replied within an hour. Do what is safe without one, and say what is left open.";
  return text.trim()
    ? `The user dismissed it, with a note: ${text.trim()}`
    : "The user dismissed it. Do not ask again: carry on without it, or say what you would need.";
}
