import { setImmediate as nextTick } from "node:timers/promises";
import { callId, type ImageRef, type ResultBody } from "../contract/entries.ts";
import type { Image, Message, Prompt, Target } from "../providers/types.ts";
import type { AgentRow } from "../store/agents.ts";
import type { ContextBody, Link, StoredEntry, StoredReply } from "../store/entries.ts";
import type { Core } from "./core.ts";
import { saysSomething } from "./transcript.ts";

/** Rebuilding a long conversation lets the host breathe after this many entries. */
const ENTRIES_PER_SLICE = 500;
const IMAGE_GONE = "[An image was here. It is no longer sent; read the file again if you need it.]";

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
  const branch = core.entries.walkBack(agent.head);
  const contexts = branch.filter(({ kind }) => kind === "context").map(({ id }) => core.entries.get<ContextBody>(id));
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
  let lastRole: Message["role"] | undefined;
  let seen = 0;

  function say(message: Message) {
    prompt.append(message);
    lastRole = message.role;
  }

  function addReply({ id, model, blocks, incomplete }: StoredEntry<StoredReply>) {
    if (incomplete === "interrupted" || incomplete === "refused" || !saysSomething(blocks)) return;
    say({ role: "assistant", entry: id, model, blocks, replayReasoning: id > reasoningFrom });
    for (const [index, block] of blocks.entries()) if (block.type === "call") answers.set(callId(id, index), undefined);
    unanswered = answers.size;
  }

  async function addResult(result: StoredEntry<ResultBody>) {
    answers.set(result.call, result);
    if (--unanswered > 0) return;
    const results = await Promise.all([...answers.values()].flatMap((answer) => (answer ? asResult(answer) : [])));
    answers.clear();
    say({ role: "results", results });
  }

  async function asResult({ id, text, images = [], status }: StoredEntry<ResultBody>) {
    const kept = id > imagesFrom ? (await Promise.all(images.map((image) => loadImage(core, image)))).flat() : [];
    const said = kept.length < images.length ? `${text}\n${IMAGE_GONE}` : text;
    return { text: said.trim() ? said.toWellFormed() : "(no output)", images: kept, isError: status !== "ok" };
  }

  async function add(entry: StoredEntry) {
    if (entry.kind === "user") say({ role: "user", text: entry.text });
    if (entry.kind === "assistant") addReply(entry);
    if (entry.kind === "result") await addResult(entry);
    if (entry.kind === "note") {
      // A newer context already says it.
      if (entry.section && entry.id < reasoningFrom) return;
      if (entry.section) told[entry.section] = entry.text;
      say({ role: "user", text: noteText(entry.text, entry.section) });
    }
  }

  async function addAll(newestFirst: Link[]) {
    for (const [index, { id }] of newestFirst.reverse().entries()) {
      await add(core.entries.get(id));
      seen = id;
      if (index % ENTRIES_PER_SLICE === ENTRIES_PER_SLICE - 1) await nextTick();
    }
  }

  await addAll(branch);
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
      await addAll(gained);
      return true;
    },
  };
}

function noteText(text: string, section: string | undefined): string {
  if (!section) return `<parlor>${text}</parlor>`;
  return `<parlor update="${section}">\n${text.toWellFormed() || "What you were told about this no longer applies."}\n</parlor>`;
}

/** A blob that has gone missing must not break the conversation for good. */
async function loadImage(core: Core, { blob, mediaType }: ImageRef): Promise<Image[]> {
  try {
    return [{ mediaType, base64: (await core.blobs.read(blob)).toString("base64") }];
  } catch (error) {
    core.log(`The image ${blob} cannot be read.`, error);
    return [];
  }
}
