import * as z from "zod";
import { type Agenda, type AgendaBody, MAX_GOAL_CHARS, TODO_STATUSES, type Todo } from "../contract/memory.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { defineTool, type ToolResult } from "../engine/tool.ts";
import { append } from "../engine/transcript.ts";

/** The list is in every request, and a small model's window must hold it too. */
const MAX_TODOS = 50;
const MAX_TODO_CHARS = 200;

export function agendaAt(core: Core, head: number | null): Agenda {
  const id = core.entries.agendaAt(head);
  const { goal = null, todos = [] } = id === null ? {} : core.entries.get<AgendaBody>(id);
  return { goal, todos };
}

/** `notice` tells what the user did. False if nothing changed. */
export function changeAgenda(core: Core, agent: string, change: Partial<Agenda>, notice?: string): boolean {
  const before = agendaAt(core, getAgent(core, agent).head);
  const after = { ...before, ...change };
  if (JSON.stringify(after) === JSON.stringify(before)) return false;
  append(core, agent, { kind: "agenda", ...after, notice });
  return true;
}

export const asGoal = (typed: string) => typed.toWellFormed().trim() || null;

const SECTIONS = {
  goal: (goal: Agenda["goal"]) => (goal ? `Your goal, until it is changed or cleared:\n${goal}` : ""),
  todos: (todos: Todo[]) =>
    todos.length > 0
      ? `Your to-do list, until you next call todo:\n${todos.map(({ text, status }) => `- [${status}] ${text}`).join("\n")}`
      : "",
};

/** The goal and the to-do list: always before the model, which is told of every change but its own. */
export function agendaFeature(core: Core): Feature {
  const written = (agent: string, change: Partial<Agenda>, text: string): ToolResult => ({
    text,
    commit() {
      if (!changeAgenda(core, agent, change)) return;
      const now = sectionsAt(getAgent(core, agent).head);
      for (const section of Object.keys(change) as (keyof Agenda)[])
        append(core, agent, { kind: "note", section, text: now[section], known: true });
    },
  });

  function sectionsAt(head: number | null) {
    const { goal, todos } = agendaAt(core, head);
    return { goal: SECTIONS.goal(goal), todos: SECTIONS.todos(todos) };
  }

  const goal = defineTool({
    name: "goal",
    description: "Set what all this work is for, when the user names a lasting aim. Empty clears it.",
    input: z.object({ text: z.string().max(MAX_GOAL_CHARS) }),
    effect: "change",
    async run({ text }, call) {
      const goal = asGoal(text);
      return written(call.agent.id, { goal }, goal ? "The goal is set." : "The goal is cleared.");
    },
  });

  const todo = defineTool({
    name: "todo",
    description: "Replace your to-do list, which the user sees. Keep it current in work of several steps.",
    input: z.object({
      items: z.array(z.object({ text: z.string().max(MAX_TODO_CHARS), status: z.enum(TODO_STATUSES) })).max(MAX_TODOS),
    }),
    effect: "change",
    async run({ items }, call) {
      const todos = items
        .map(({ text, status }) => ({ text: text.toWellFormed().replace(/\s+/g, " ").trim(), status }))
        .filter(({ text }) => text);
      const done = todos.filter(({ status }) => status === "completed").length;
      return written(
        call.agent.id,
        { todos },
        todos.length > 0 ? `${done} of ${todos.length} done.` : "The list is empty.",
      );
    },
  });

  return {
    tools: () => [goal, todo],
    sections: ({ head }) => sectionsAt(head),
    revision: ({ head }) => core.entries.agendaAt(head),
  };
}
