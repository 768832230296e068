import { setImmediate as nextTick } from "node:timers/promises";
import { callId, type ResultBody, type UserBody } from "../contract/entries.ts";
import type { Message, Prompt, Target } from "../providers/types.ts";
import type { AgentRow } from "../store/agents.ts";
import type { ContextBody, Link, StoredEntry, StoredReply } from "../store/entries.ts";
import { activeBranch } from "./active-branch.ts";
import type { Core } from "./core.ts";
import { asResults } from "./round-results.ts";
import { saysSomething } from "./transcript.ts";
import { asUserMessage } from "./user-message.ts";

/** Rebuilding a long conversation lets the host breathe after this many entries. */
const ENTRIES_PER_SLICE = 500;

/** A branch as one model reads it. This is the only place where entries become messages. */
export interface Conversation {
  target: Target;
  prompt: Prompt;
  context: ContextBody;
  /** What the model was last told in each section of its system prompt. */
  told: Record<string, string>;
  /** Such a request is not legal: it needs another message first. */
  endsWithReply(): boolean;
  /** Appends what the branch has gained. False if it has forked or has a new context: open it again. */
  catchUp(head: number | null): Promise<boolean>;
}

/** Nothing, if the branch has no context yet. */
export async function openConversation(core: Core, agent: AgentRow, target: Target): Promise<Conversation | undefined> {
  const { summary, contexts, links } = activeBranch(core, agent.head);
  const [context] = contexts;
  if (!context) return undefined;

  const system = Object.values(context.sections).join("\n\n");
  const prompt = await target.openPrompt({ system, tools: context.tools, cacheKey: `${agent.id}-${agent.createdAt}` });
  const reasoningFrom = context.id;
  const imagesFrom = contexts.find(({ dropsImages }) => dropsImages)?.id ?? 0;
  const told = { ...context.sections };
  /** The newest reply's calls, in order, until the last has its result. */
  const answers = new Map<string, StoredEntry<ResultBody> | undefined>();
  let unanswered = 0;
  let resultTokens: number | undefined;
  let lastRole: Message["role"] | undefined;
  let seen = agent.head ?? 0;

  function say(message: Message) {
    prompt.append(message);
    lastRole = message.role;
  }

  async function addMessage(entry: StoredEntry<UserBody>) {
    const images = entry.id > imagesFrom;
    say(await asUserMessage(core, entry, { images, pdfs: images && target.readsPdf }));
  }

  function addReply(reply: StoredEntry<StoredReply>) {
    const { id, model, blocks, incomplete } = reply;
    if (incomplete === "interrupted" || incomplete === "refused" || !saysSomething(blocks)) return;
    say({ role: "assistant", entry: id, model, blocks, replayReasoning: id > reasoningFrom });
    for (const [index, block] of blocks.entries()) if (block.type === "call") answers.set(callId(id, index), undefined);
    unanswered = answers.size;
    resultTokens = reply.resultTokens;
  }

  async function addResult(result: StoredEntry<ResultBody>) {
    answers.set(result.call, result);
    if (--unanswered > 0) return;
    const round = [...answers.values()].filter((answer) => answer !== undefined);
    answers.clear();
    say({ role: "results", results: await asResults(core, round, { imagesFrom, resultTokens }) });
  }

  async function add(entry: StoredEntry) {
    if (entry.kind === "user") await addMessage(entry);
    if (entry.kind === "lick") say({ role: "user", text: entry.text });
    if (entry.kind === "assistant") addReply(entry);
    if (entry.kind === "result") await addResult(entry);
    if (entry.kind === "note") {
      // A newer context already says it.
      if (entry.section && entry.id < reasoningFrom) return;
      if (entry.section) told[entry.section] = entry.text;
      if (!entry.known) say({ role: "user", text: noteText(entry.text, entry.section) });
    }
  }

  async function addAll(oldestFirst: Link[]) {
    for (const [index, { id }] of oldestFirst.entries()) {
      await add(core.entries.get(id));
      if (index % ENTRIES_PER_SLICE === ENTRIES_PER_SLICE - 1) await nextTick();
    }
  }

  if (summary) say({ role: "user", text: summary.text });
  await addAll(links);
  return {
    target,
    prompt,
    context,
    told,
    endsWithReply: () => lastRole === "assistant",
    async catchUp(head) {
      const gained = core.entries.walkBack(head, { after: seen });
      const joins = (gained.at(-1)?.parent ?? head) === seen;
      if (!joins || gained.some(({ kind }) => kind === "context")) return false;
      await addAll(gained.reverse());
      seen = head ?? 0;
      return true;
    },
  };
}

function noteText(written: string, section: string | undefined): string {
  // It may quote anyone's words, which must not end the tag.
  const text = written.replace(/<(?=\/?parlor)/gi, "&lt;");
  if (!section) return `<parlor>${text}</parlor>`;
  return `<parlor update="${section}">\n${text.toWellFormed() || "What you were told about this no longer applies."}\n</parlor>`;
}
