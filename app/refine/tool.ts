import * as z from "zod";
import { ParlorError } from "../contract/errors.ts";
import { REFINABLE } from "../contract/refine.ts";
import { listOf, withoutNulls } from "../engine/loose-input.ts";
import { defineTool, type Tool, type ToolGroup } from "../engine/tool.ts";
import { openWait } from "../engine/waits.ts";
import { sourceOf } from "../memory/remember.ts";
import type { RefineContext } from "./context.ts";
import { planOperations } from "./operations.ts";

/** Small enough that the user reads all of it before saying yes. */
const MAX_OPERATIONS = 6;
const MAX_TEXT_CHARS = 3_000;
const MAX_LINE_CHARS = 300;
/** An unwatched cone must not bury the user in cards. */
const MAX_WAITING = 3;
/** What loading the group may spend on listing notes. */
const LISTED = { notes: 40, chars: 120 };

const REFINE = "refine";
const EVIDENCE = "Exact words of the message or result that shows it, or its address: #12";

const line = z
  .string()
  .trim()
  .min(1)
  .max(MAX_LINE_CHARS)
  .transform((text) => text.toWellFormed().replace(/\s+/g, " "));
const passage = z
  .string()
  .max(MAX_TEXT_CHARS)
  .transform((text) => text.toWellFormed());

/** Strict, so that a wish for anything else is refused aloud rather than dropped. */
const operation = z.strictObject({
  target: z.enum(REFINABLE),
  action: z.enum(["add", "edit", "remove"]),
  name: z.coerce.string().optional().describe("A skill's name, or a note's number"),
  oldText: passage.optional().describe("edit, remove: the exact words to replace. Leave out for a whole note"),
  text: passage.optional(),
  description: passage.optional().describe("A skill's: what it does, and when to use it"),
  why: line,
  evidence: z
    .preprocess((cited) => (typeof cited === "number" ? String(cited) : cited), z.string(`Add evidence. ${EVIDENCE}`))
    .describe(EVIDENCE),
});

export type Operation = z.output<typeof operation>;

export function refineTool(context: RefineContext): Tool {
  const { core, rows } = context;
  return defineTool({
    name: REFINE,
    group: REFINE,
    description: `Propose up to ${MAX_OPERATIONS} small changes to your notes, skills and standing instructions. The user accepts all or none.`,
    input: z.object({
      summary: line,
      operations: z.preprocess(listOf, z.array(z.preprocess(withoutNulls, operation)).min(1).max(MAX_OPERATIONS)),
    }),
    effect: "change",
    async run({ summary, operations }, call) {
      const { id: cone } = call.agent;
      const waiting = core.waits
        .open()
        .filter(({ agent, question }) => agent === cone && question.kind === "refinement");
      if (waiting.length >= MAX_WAITING)
        throw new ParlorError("refused", `Nothing was proposed: ${MAX_WAITING} refinements still wait for the user.`);
      const source = await sourceOf(core, call);
      const { changes, parts } = await planOperations(context, call.agent, operations, source);
      return {
        text: "Proposed. Nothing changes until the user accepts it, and you will then be told the new text. Carry on.",
        commit() {
          const refinement = rows.propose({ cone, call: call.id, summary, parts, changes });
          const question = { kind: "refinement", summary, refinement, parts, fedBy: source.fedBy } as const;
          openWait(core, { agent: cone, call: null, question, expiresAt: null });
        },
      };
    },
  });
}

export function refineGroup({ memories, home }: RefineContext): ToolGroup {
  return {
    name: REFINE,
    summary: "improve your own notes, skills and standing instructions",
    owns: (tool) => tool === REFINE,
    async prepare({ agent }) {
      const own = memories.visibleTo(agent.id).filter(({ cone }) => cone === agent.id);
      const notes = own
        .slice(0, LISTED.notes)
        .map(({ id, text }) => `- ${id}: ${text.replace(/\s+/g, " ").slice(0, LISTED.chars).toWellFormed()}`);
      return [
        "Refine only what this conversation has shown: a correction, a preference, a failure and its cure.",
        "- note: one fact, which comes back when it is relevant.",
        "- instructions: a rule for all your work. They are always in your prompt, so keep them short.",
        `- skill: steps for one kind of task, for every cone. Only those in ${home.root}/skills. Read one before you edit it.`,
        "add appends text, or makes a note or a skill. Permissions, budgets and settings cannot be refined.",
        ...(notes.length > 0 ? ["Your newest notes:", ...notes] : []),
      ].join("\n");
    },
  };
}
