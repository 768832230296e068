import type { DraftBlock } from "../../app/contract/agents.ts";
import { type AssistantBody, callId, type Entry, type ResultBody } from "../../app/contract/entries.ts";
import { type Block, finishedBlocksOf, streamingBlocksOf } from "../markdown/blocks.ts";
import type { Row } from "./row.ts";

/** A row fills by both measures. It holds a few screens, so that even a book-length reply is drawn only where it is looked at. */
const ROW_BLOCKS = 40;
const ROW_CHARS = 10_000;

const splitTexts = new WeakMap<object, Block[]>();

/** Keys count by kind, because a draft lacks the empty blocks that its entry may have. */
function keyMaker(reply: string) {
  const counts = { text: 0, thinking: 0, call: 0 };
  return (type: DraftBlock["type"]) => `${reply}-${type}-${counts[type]++}`;
}

function textRows(key: string, blocks: Block[], streaming: boolean, answer?: string): Row[] {
  const parts = [...Map.groupBy(blocks, (block, index) => Math.floor(index / ROW_BLOCKS + block.start / ROW_CHARS))];
  return parts.map(([part, blocks], index) => {
    const last = index === parts.length - 1;
    return {
      type: "text",
      key: `${key}-${part}`,
      blocks,
      streaming: streaming && last,
      answer: last ? answer : undefined,
    };
  });
}

function blocksOf(block: { text: string }, streaming: boolean): Block[] {
  if (streaming) return streamingBlocksOf(block.text);
  const blocks = splitTexts.get(block) ?? finishedBlocksOf(block.text);
  splitTexts.set(block, blocks);
  return blocks;
}

export function isAnswer({ blocks, incomplete }: AssistantBody): boolean {
  return incomplete !== "interrupted" && blocks.every((block) => block.type !== "call");
}

interface ReplyPlace {
  key: string;
  results: Map<string, ResultBody>;
  /** The calls that a person said no to. */
  denied: ReadonlySet<string | null>;
  /** Whether its calls may yet run. */
  live: boolean;
}

export function replyRows(entry: Entry<AssistantBody>, { key, results, denied, live }: ReplyPlace): Row[] {
  const keyFor = keyMaker(key);
  const texts = entry.blocks.filter((block) => block.type === "text").filter((block) => block.text.trim());
  const answer = isAnswer(entry) && !entry.incomplete ? texts.map((block) => block.text).join("\n\n") : undefined;

  const rows = entry.blocks.flatMap((block, index): Row[] => {
    if (block.type === "call") {
      const id = callId(entry.id, index);
      const unstarted = live && !entry.incomplete ? "waiting" : "skipped";
      return [
        {
          type: "call",
          key: keyFor("call"),
          id,
          call: block,
          result: results.get(id),
          denied: denied.has(id),
          unstarted,
        },
      ];
    }
    if (!block.text.trim()) return [];
    if (block.type === "thinking")
      return [{ type: "thinking", key: keyFor("thinking"), text: block.text, streaming: false }];
    const parts = textRows(keyFor("text"), blocksOf(block, false), false, block === texts.at(-1) ? answer : undefined);
    // Only a complete reply names its entry, which is what lets its dips run.
    return entry.incomplete ? parts : parts.map((row) => ({ ...row, reply: entry.id }));
  });

  // A stopped reply needs no mark of its own: "Stopped" follows it.
  if (rows.length > 0 && entry.incomplete && entry.incomplete !== "stopped")
    rows.push({ type: "incomplete", key: `${key}-incomplete`, why: entry.incomplete });
  return rows;
}

export function draftRows(draft: DraftBlock[], key: string): Row[] {
  const keyFor = keyMaker(key);
  return draft.flatMap((block, index): Row[] => {
    const streaming = index === draft.length - 1;
    if (block.type === "call") {
      const call = { type: "call", name: block.text, input: null } as const;
      return [{ type: "call", key: keyFor("call"), id: "", call, unstarted: streaming ? "arriving" : "waiting" }];
    }
    if (!block.text.trim()) return [];
    if (block.type === "thinking") return [{ type: "thinking", key: keyFor("thinking"), text: block.text, streaming }];
    return textRows(keyFor("text"), blocksOf(block, streaming), streaming);
  });
}
