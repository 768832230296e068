import type { DraftBlock } from "./agents.ts";

/** Applies a `draft` event's pieces. Blocks that did not change keep their identity. */
export function extendDraft(draft: readonly DraftBlock[], pieces: readonly DraftBlock[]): DraftBlock[] {
  const blocks = [...draft];
  for (const piece of pieces) {
    const last = blocks.at(-1);
    if (last?.type === piece.type && piece.type !== "call")
      blocks[blocks.length - 1] = { ...last, text: last.text + piece.text };
    else blocks.push(piece);
  }
  return blocks;
}
