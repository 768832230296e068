import type { Entry } from "../contract/entries.ts";
import type { ExportCursor, ExportFormat, ExportPart } from "../contract/export.ts";
import { inert, inertJson } from "../contract/visible.ts";
import { describeAgent, getAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { startsRound } from "../memory/compaction-plan.ts";
import type { AgentRow } from "../store/agents.ts";
import { shown } from "../store/entries.ts";
import { markdownRenderer } from "./markdown.ts";

/** One part is a few frames' work, whatever the length of the whole. */
const PART = { entries: 500, chars: 1_000_000 };

/** One part of an agent's active branch as the window shows it, which for a cone is followed by those of its scoops. */
export function exportPart(core: Core, owner: AgentRow, format: ExportFormat, from?: ExportCursor): ExportPart {
  const cursor = from ?? startOf(owner);
  const agent = getAgent(core, cursor.agent);
  const isJson = format === "json";
  const render = isJson ? (entry: Entry) => JSON.stringify(entry) : markdownRenderer(agent.name, cursor);
  const { parts, next } = readOn(core, cursor, render);
  const scoop = core.agents.scoopAfter(owner.id, agent.id === owner.id ? "" : agent.id);

  const title = `# ${agent.id === owner.id ? "" : "Scoop: "}${agent.name}`;
  const opening = isJson ? `{"agent":${JSON.stringify(describeAgent(core, agent))},"entries":[\n` : `${title}\n\n`;
  const closing = `\n${agent.id === owner.id ? '],"scoops":[' : `]}${scoop ? "," : ""}`}${scoop ? "" : "]}"}\n`;
  const body = isJson ? parts.join(",\n") + (next ? ",\n" : closing) : parts.map((part) => `${part}\n\n`).join("");
  // Also in what the user or the model wrote: an export is made to be passed on.
  const text = (isJson ? inertJson : inert)(core.secrets.mask((cursor.after === 0 ? opening : "") + body));
  return { agent: owner.id, text, next: next ?? (scoop ? startOf(getAgent(core, scoop)) : null) };
}

function startOf({ id, head }: AgentRow): ExportCursor {
  return { agent: id, head, after: 0, speaking: false };
}

/** A part ends only before an entry that shows, and never between a call and its result. */
function readOn(core: Core, cursor: ExportCursor, render: (entry: Entry) => string) {
  const parts: string[] = [];
  let { after, speaking, model } = cursor;
  let chars = 0;
  for (;;) {
    const links = core.entries.walkForward(cursor.head, after, PART.entries);
    if (links.length === 0) return { parts };
    for (const link of links) {
      const isFull = parts.length >= PART.entries || chars >= PART.chars;
      if (isFull && startsRound(link)) return { parts, next: { ...cursor, after, speaking, model } };
      const entry = shown(core.entries.get(link.id));
      const part = entry && render(entry);
      if (part) parts.push(part);
      chars += part?.length ?? 0;
      after = link.id;
      if (entry?.kind === "assistant") model = entry.model;
      if (startsRound(link)) speaking = link.kind === "assistant";
    }
  }
}
