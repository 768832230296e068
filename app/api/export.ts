import { setImmediate as nextTick } from "node:timers/promises";
import { type AssistantBody, callId, type Entry, type ResultBody } from "../contract/entries.ts";
import type { AgendaBody } from "../contract/memory.ts";
import { inert, inertJson } from "../contract/visible.ts";
import { describeAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import type { AgentRow } from "../store/agents.ts";
import { shown } from "../store/entries.ts";

/** A long export lets the host breathe after this many entries. */
const ENTRIES_PER_SLICE = 500;

const INCOMPLETE: Record<NonNullable<AssistantBody["incomplete"]>, string> = {
  length: "Incomplete: the reply reached the output limit.",
  stopped: "Incomplete: stopped.",
  interrupted: "Incomplete: interrupted.",
  refused: "Incomplete: stopped by the provider's content filter.",
};

/** The active branch, as the window shows it. */
export async function exportChat(core: Core, agent: AgentRow, format: "markdown" | "json"): Promise<string> {
  const render = format === "json" ? (entry: Entry) => JSON.stringify(entry) : markdownRenderer(agent.name);
  // Also in what the user or the model wrote: an export is made to be passed on.
  const safe = (text: string) => (format === "json" ? inertJson : inert)(core.secrets.mask(text));
  const described = describeAgent(core, agent);
  const parts: string[] = [];
  for (const [index, { id }] of core.entries.walkBack(agent.head).reverse().entries()) {
    const entry = shown(core.entries.get(id));
    const part = entry && render(entry);
    if (part) parts.push(safe(part));
    if (index % ENTRIES_PER_SLICE === ENTRIES_PER_SLICE - 1) await nextTick();
  }
  if (format === "json") return `{"agent":${JSON.stringify(described)},"entries":[\n${parts.join(",\n")}\n]}\n`;
  return `${[`# ${agent.name}`, ...parts].join("\n\n")}\n`;
}

function markdownRenderer(agentName: string): (entry: Entry) => string {
  const toolNames = new Map<string, string>();
  let speaking = false;

  function reply({ id, blocks, incomplete }: Entry<AssistantBody>): string {
    const parts = blocks.map((block, index) => {
      if (block.type === "text") return block.text.trim();
      if (block.type === "thinking") return block.text.trim() && quoted(`Thinking: ${block.text.trim()}`);
      toolNames.set(callId(id, index), block.name);
      return `**Call: ${block.name}**\n\n${fenced(JSON.stringify(block.input, null, 2), "json")}`;
    });
    if (incomplete) parts.push(`_${INCOMPLETE[incomplete]}_`);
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
        return `## You${entry.delivery ? ` (${entry.delivery})` : ""} · ${new Date(entry.at).toISOString()}\n\n${entry.text}`;
      case "lick":
        speaking = false;
        return `## Lick (${entry.lick.channel}) · ${new Date(entry.at).toISOString()}\n\n${fenced(entry.text)}`;
      case "assistant":
        return reply(entry);
      case "result":
        return result(entry);
      case "settled":
        return `_${entry.answer.allowed ? "Allowed" : "Denied"}: ${entry.question.summary}_`;
      case "summary":
        return `_${entry.rounds} earlier rounds were compacted here._`;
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

function agenda({ goal, notice }: AgendaBody): string {
  return notice ? [`_${notice}_`, goal ? quoted(`Goal: ${goal}`) : []].flat().join("\n\n") : "";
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
