import { callId, type Entry, type ResultBody } from "../../app/contract/entries.ts";
import type { Answer, Pending } from "../../app/contract/pending.ts";
import { fieldOf } from "../steps/describe-call.ts";

/** About a screenful. */
const NEAR_ROWS = 8;

/** What a branch holds about one lick's decision. */
export interface Decided {
  answer?: Answer;
  /** What came back from each `lick_confirm` or `lick_dismiss` that was refused. */
  refusals: string[];
}

/** Gathers each loaded lick's outcome and tool calls, which its card shows in place of rows of their own. */
export function gatherDecisions(entries: Entry[], results: Map<string, ResultBody>) {
  const byLick = new Map<string, Decided>();
  const calls = new Set<string>();
  for (const entry of entries) if (entry.kind === "lick") byLick.set(entry.lick.id, { refusals: [] });
  for (const entry of byLick.size > 0 ? entries : []) {
    const settled = entry.kind === "settled" && entry.question.kind === "lick" && byLick.get(entry.question.lick);
    if (settled) settled.answer = entry.answer;
    for (const [index, block] of entry.kind === "assistant" ? entry.blocks.entries() : []) {
      if (block.type !== "call" || !/^lick_(confirm|dismiss)$/.test(block.name)) continue;
      const decided = byLick.get(fieldOf(block.input, "lick_id") ?? "");
      if (!decided) continue;
      const result = results.get(callId(entry.id, index));
      calls.add(callId(entry.id, index));
      if (result?.status === "error") decided.refusals.push(`${block.name} was refused: ${result.text}`);
    }
  }
  return { byLick, calls };
}

/** Whether a question is a lick's whose own card, with the same buttons, is still among the last rows. */
export function hasCardNear(rows: { type: string; lick?: { id: string } }[], { question }: Pending): boolean {
  return question.kind === "lick" && rows.slice(-NEAR_ROWS).some(({ lick }) => lick?.id === question.lick);
}
