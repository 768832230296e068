import type { Reply } from "../providers/types.ts";
import { getAgent } from "./agents.ts";
import type { Conversation } from "./conversation.ts";
import { sendRequest } from "./send.ts";
import type { Step } from "./step.ts";

/** A crash loses at most this much of a reply's text. */
const SAVE_DRAFT_MS = 1_000;
/** A long draft is rewritten whole, so it is saved less often: about this many characters a millisecond. */
const SAVED_CHARS_PER_MS = 250;

/** Asks for the agent's next reply, and shows and saves it as it arrives. */
export async function streamReply({ core, run, live, signal }: Step, { target, prompt }: Conversation): Promise<Reply> {
  const { head, thinking } = getAgent(core, run.agent);
  let chars = 0;
  let cancelSave: (() => void) | undefined;

  function saveDraft() {
    cancelSave = undefined;
    const { draft } = live.snapshot();
    try {
      core.store.transaction(() => core.agents.saveDraft(run.agent, draft));
    } catch (error) {
      // The reply is still in memory, and storing it whole will wait for room.
      core.log("A draft could not be saved.", error);
    }
  }

  try {
    return await sendRequest(core, {
      purpose: "round",
      run,
      model: target.model,
      prompt,
      inputTokens: core.entries.tokensAt(head),
      thinking,
      signal,
      onWait: (waitsFor) => live.update({ waitsFor }),
      onPiece(piece) {
        live.addPiece(piece);
        chars += piece.text.length;
        cancelSave ??= core.clock.after(Math.max(SAVE_DRAFT_MS, chars / SAVED_CHARS_PER_MS), saveDraft);
      },
    });
  } finally {
    cancelSave?.();
    live.update({ waitsFor: null });
  }
}
