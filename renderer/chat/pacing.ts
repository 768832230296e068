import { flushSync } from "react-dom";
import type { DraftBlock } from "../../app/contract/agents.ts";
import { extendDraft } from "../../app/contract/draft.ts";

/** Drawing a stream rests this many times as long as it worked, which leaves keys and clicks four fifths of the time. */
const REST_PER_WORK = 4;
/** One slow draw must not make the text look stuck. */
const LONGEST_REST_MS = 250;

/**
 * Draws streamed text as it comes, and in larger pieces when the window cannot keep up. Drawn one by one, deltas
 * would queue without end on a busy machine, with every key behind them.
 */
export function paceDrafts(draw: (pieces: DraftBlock[]) => void, isTyping: () => boolean) {
  let held: DraftBlock[] = [];
  let resting: ReturnType<typeof setTimeout> | undefined;

  function flush(): void {
    const pieces = held;
    held = [];
    if (pieces.length > 0) draw(pieces);
  }

  function drawAndRest(): void {
    resting = undefined;
    if (held.length === 0) return;
    const startedAt = performance.now();
    flushSync(flush);
    const earnedMs = Math.min(LONGEST_REST_MS, REST_PER_WORK * (performance.now() - startedAt));
    // While the user types, their eyes are on their own words, and most frames should hold nothing else.
    resting = setTimeout(drawAndRest, isTyping() ? LONGEST_REST_MS : earnedMs);
  }

  return {
    add(pieces: DraftBlock[]): void {
      held = extendDraft(held, pieces);
      if (resting === undefined) drawAndRest();
    },
    /** Call it before any other change to the chat, so that changes keep their order. */
    flush,
  };
}
