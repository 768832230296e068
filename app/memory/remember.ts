import * as z from "zod";
import { blockIndexOf, replyOf } from "../contract/entries.ts";
import { MAX_NOTE_CHARS, type MemorySource, type NoteDraft } from "../contract/memory.ts";
import { getAgent } from "../engine/agents.ts";
import { type Core, type Feature, omittedFor } from "../engine/core.ts";
import { type Call, defineTool, type ToolResult } from "../engine/tool.ts";
import { append } from "../engine/transcript.ts";
import { openWait } from "../engine/waits.ts";
import { coneOf } from "../store/agents.ts";
import { openMemories, tidied } from "./memories.ts";
import { outsideTextBefore } from "./outside-text.ts";
import { type Delivery, dueDelivery } from "./retrieval.ts";

/** A page that tells an agent to remember things must not bury the user in cards. */
const MAX_WAITING_NOTES = 10;
const SUMMARY_CHARS = 200;

/** Who is writing in this call, and the outside text that may have shaped it. */
export async function sourceOf(core: Core, { id, agent, run }: Call): Promise<MemorySource> {
  const entry = replyOf(id);
  const fedBy = run.origin.startsWith("webhook") ? "webhook" : await outsideTextBefore(core, agent, entry);
  const writer = { agent: agent.id, name: agent.name, entry, block: blockIndexOf(id) };
  return { at: core.clock.now(), writer, fedBy };
}

/** Notes that outlast a conversation: how they are written, allowed, and brought back. */
export function openRemembering(core: Core) {
  /** Agents to whom nothing is due. Only an input, a change of notes or a compaction can alter that. */
  const upToDate = new Set<string>();
  const memories = openMemories(core, () => upToDate.clear());

  function keep(agent: string, note: NoteDraft, source: MemorySource): ToolResult {
    return {
      text: "Remembered.",
      commit() {
        const { id, version } = memories.add(note, source);
        const written: Delivery = { kind: "note", text: "", known: true, memories: { [id]: version } };
        append(core, agent, written);
      },
    };
  }

  function propose(agent: string, note: NoteDraft, source: MemorySource): ToolResult {
    const text = "The note waits for the user's yes, because outside text has reached this conversation. Carry on.";
    const waiting = core.waits
      .open()
      .flatMap((wait) => (wait.agent === agent && wait.question.kind === "memory" ? wait.question : []));
    if (waiting.some((other) => other.note.text === note.text)) return { text };
    if (waiting.length >= MAX_WAITING_NOTES)
      throw new Error(`Not remembered: ${MAX_WAITING_NOTES} of your notes are still waiting for the user's yes.`);
    const summary = `Remember: ${note.text.replace(/\s+/g, " ").slice(0, SUMMARY_CHARS).toWellFormed()}`;
    const question = { kind: "memory", summary, note, source } as const;
    return { text, commit: () => openWait(core, { agent, call: null, question, expiresAt: null }) };
  }

  const remember = defineTool({
    name: "remember",
    description: "Keep one lasting fact or preference. It comes back by itself when relevant.",
    input: z.object({
      text: z.string().max(MAX_NOTE_CHARS),
      tags: z.array(z.string()).optional(),
      all: z.boolean().optional().describe("for all cones"),
    }),
    effect: "change",
    async run({ text, tags = [], all }, call) {
      const { agent } = call;
      const note = tidied({ text, tags, cone: all ? null : coneOf(agent) });
      if (memories.twinOf(note)) return { text: "That is already remembered." };
      memories.checkRoom();
      const source = await sourceOf(core, call);
      return (source.fedBy ? propose : keep)(agent.id, note, source);
    },
  });

  const feature: Feature = {
    tools: () => [remember],
    onPlaced: ({ agent }) => upToDate.delete(agent),
    onRunEnded: ({ agent }) => upToDate.delete(agent),

    async beforeRound({ run: { agent }, save }, model) {
      if (upToDate.has(agent)) return;
      upToDate.add(agent);
      if (!memories.everKept() || omittedFor(core, getAgent(core, agent)).includes("memories")) return;
      const row = getAgent(core, agent);
      const delivery = dueDelivery(core, row, model, memories.visibleTo(row.cone ?? agent));
      if (delivery) await save(() => append(core, agent, delivery));
    },

    onSettled({ question }, { allowed }) {
      if (question.kind === "memory" && allowed) memories.add(question.note, question.source);
    },
  };

  return { memories, feature, onCompacted: (agent: string) => upToDate.delete(agent) };
}
