import {
  type Form,
  type Inquiry,
  isAsking,
  isAskingTool,
  shownValue,
  valueIn,
  whyUnanswered,
} from "../contract/asking.ts";
import { type AssistantBody, callId, type Entry, type ResultBody } from "../contract/entries.ts";
import type { ExportCursor } from "../contract/export.ts";
import type { AgendaBody } from "../contract/memory.ts";
import type { Answer } from "../contract/pending.ts";
import { wordsOf } from "../engine/enclosures.ts";

const INCOMPLETE: Record<NonNullable<AssistantBody["incomplete"]>, string> = {
  length: "Incomplete: the reply reached the output limit.",
  stopped: "Incomplete: stopped.",
  interrupted: "Incomplete: interrupted.",
  refused: "Incomplete: stopped by the provider's content filter.",
};

export function markdownRenderer(agentName: string, from: ExportCursor): (entry: Entry) => string {
  const toolNames = new Map<string, string>();
  const answered = new Set<string | null>();
  let { speaking, model: lastModel } = from;

  function reply({ id, blocks, incomplete, model }: Entry<AssistantBody>): string {
    const parts = blocks.map((block, index) => {
      if (block.type === "text") return block.text.trim();
      if (block.type === "thinking") return block.text.trim() && quoted(`Thinking: ${block.text.trim()}`);
      toolNames.set(callId(id, index), block.name);
      if (isAskingTool(block.name)) return "";
      return `**Call: ${block.name}**\n\n${fenced(JSON.stringify(block.input, null, 2), "json")}`;
    });
    if (incomplete) parts.push(`_${INCOMPLETE[incomplete]}_`);
    if (lastModel && lastModel !== model) parts.unshift(`_Now ${model}._`);
    lastModel = model;
    if (!speaking) parts.unshift(`## ${agentName}`);
    speaking = true;
    return parts.filter(Boolean).join("\n\n");
  }

  function result({ call, status, text, detail }: ResultBody): string {
    const title = `**${status === "ok" ? "Result" : status === "error" ? "Error" : "Stopped"}: ${toolNames.get(call)}**`;
    toolNames.delete(call);
    return [title, fenced(text), ...(detail?.type === "change" ? [fenced(detail.patch, "diff")] : [])].join("\n\n");
  }

  return (entry) => {
    switch (entry.kind) {
      case "user":
        speaking = false;
        return `## ${entry.from?.name ?? "You"}${entry.delivery ? ` (${entry.delivery})` : ""} · ${new Date(entry.at).toISOString()}\n\n${wordsOf({ ...entry, expansion: undefined }, ({ reading }) => fenced(reading))}`;
      case "lick":
        speaking = false;
        return `## Lick (${entry.lick.channel}) · ${new Date(entry.at).toISOString()}\n\n${fenced(entry.text)}`;
      case "assistant":
        return reply(entry);
      case "result":
        return answered.delete(entry.call) ? "" : result(entry);
      case "settled":
        if (isAsking(entry.question)) {
          answered.add(entry.call);
          return questionAndAnswer(entry.question, entry.answer);
        }
        return `_${entry.answer.allowed ? "Allowed" : "Denied"}: ${entry.question.summary}_`;
      case "summary":
        return "_Earlier rounds were compacted here._";
      case "agenda":
        return agenda(entry);
      case "notice":
        return `_${entry.text}_`;
      case "end":
        if (entry.failure)
          return quoted([`Failed: ${entry.failure.message}`, entry.failure.detail].join("\n\n").trim());
        return entry.outcome === "stopped" ? "_Stopped._" : "";
    }
  };
}

function questionAndAnswer(question: Inquiry | Form, answer: Answer): string {
  const isForm = question.kind === "form";
  const items = isForm
    ? question.fields.map((field) => `${field.label}: ${shownValue(valueIn(answer.values, field))}`)
    : (answer.chosen ?? []);
  const said = [items.map((item) => `- ${item}`).join("\n"), answer.text].filter(Boolean).join("\n\n");
  const reply = answer.allowed ? `**Your answer:**\n\n${quoted(said)}` : `_${whyUnanswered(question, answer)}_`;
  return `**Question:** ${isForm ? question.summary : question.text}\n\n${reply}`;
}

function agenda({ goal, todos }: AgendaBody): string {
  const items = todos.map(({ text, status }) => `- [${status === "completed" ? "x" : " "}] ${text}`);
  return quoted([`Goal: ${goal ?? "none"}`, ...items].join("\n"));
}

function quoted(text: string): string {
  return text.replace(/^/gm, "> ");
}

/** The fence is longer than any run of backticks inside, so the text cannot end it. */
function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
