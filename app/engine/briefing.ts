import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { AgentRow } from "../store/agents.ts";
import type { ContextBody, NoteBody } from "../store/entries.ts";
import type { Conversation } from "./conversation.ts";
import { type Core, confinementOf, omittedFor, toolsOf } from "./core.ts";
import type { Tool } from "./tool.ts";

const specs = new WeakMap<Tool, ContextBody["tools"][number]>();

export function newestContext(core: Core, agent: AgentRow): ContextBody | undefined {
  const last = core.entries.walkBack(agent.head, { stopAt: "context" }).at(-1);
  return last?.kind === "context" ? core.entries.get<ContextBody>(last.id) : undefined;
}

/** The system prompt and tools as they are now. Without `loaded`, the groups stay those that the branch has. */
export async function currentContext(core: Core, agent: AgentRow, loaded?: string[]): Promise<ContextBody> {
  const only = confinementOf(core, agent)?.sections;
  const parts = only ? [only] : await Promise.all(core.features.all("sections").map((sections) => sections(agent)));
  const omitted = omittedFor(core, agent);
  const sections = parts
    .flatMap((part) => Object.entries(part))
    .flatMap(([name, text]) =>
      text && !omitted.includes(name) ? [[name, core.secrets.mask(text.toWellFormed())]] : [],
    );
  const all = toolsOf(core, agent);
  const groups = loaded ?? (all.some(({ group }) => group) ? newestContext(core, agent)?.groups : undefined);
  const tools = all.filter(({ group }) => !group || groups?.includes(group)).map(specOf);
  return { kind: "context", sections: Object.fromEntries(sections), tools, ...(groups && { groups }) };
}

/**
 * The entries that bring a model up to date. Changed sections are appended, which keeps the provider's cache
 * and the model's reasoning. Only other tools force a new context, and only between turns.
 */
export function briefing(
  conversation: Conversation | undefined,
  current: ContextBody,
  betweenTurns: boolean,
): (ContextBody | NoteBody)[] {
  if (!conversation || (betweenTurns && !sameTools(conversation.context, current))) return [current];
  return Object.keys({ ...conversation.told, ...current.sections }).flatMap((section) => {
    const text = current.sections[section] ?? "";
    return text === conversation.told[section] ? [] : { kind: "note", section, text };
  });
}

/** Wording may drift between versions; what can be called, and with which arguments, is what counts. */
export function sameTools(...contexts: [ContextBody, ContextBody]): boolean {
  const [before, after] = contexts.map(({ tools }) =>
    tools.map(({ name, parameters }) => [name, Object.keys(parameters.properties ?? {})]),
  );
  return isDeepStrictEqual(before, after);
}

function specOf(tool: Tool): ContextBody["tools"][number] {
  let spec = specs.get(tool);
  if (!spec) {
    const { $schema, ...parameters } =
      tool.parameters ?? z.toJSONSchema(tool.input, { io: "input", override: dropSafeIntegerBounds });
    spec = { name: tool.name, description: tool.description, parameters };
    specs.set(tool, spec);
  }
  return spec;
}

/** They say nothing, and would cost tokens in every request. */
function dropSafeIntegerBounds({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
}
