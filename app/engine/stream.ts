import { ProviderError } from "../providers/provider-error.ts";
import type { Prompt, Reply } from "../providers/types.ts";
import type { Step } from "./step.ts";

/** A crash loses at most this much of a reply's text. */
const SAVE_DRAFT_MS = 1_000;
/** A long draft is rewritten whole, so it is saved less often: about this many characters a millisecond. */
const SAVED_CHARS_PER_MS = 250;

/** Sends one request and shows its reply as it arrives. A silent server is a transient error. */
export async function streamReply({ core, agent, live, signal }: Step, prompt: Prompt): Promise<Reply> {
  const { clock } = core;
  const { stallMs } = core.settings().limits;
  const request = new AbortController();
  const stop = () => request.abort(signal.reason);
  let heardAt = clock.now();
  let chars = 0;
  let cancelSave: (() => void) | undefined;
  let cancelStall = clock.after(stallMs, checkStall);

  function checkStall() {
    const leftMs = Math.min(stallMs, heardAt + stallMs - clock.now());
    if (leftMs > 0) cancelStall = clock.after(leftMs, checkStall);
    else request.abort(new ProviderError("transient", `The model was silent for ${stallMs / 1000} seconds.`));
  }

  function saveDraft() {
    cancelSave = undefined;
    const { draft } = live.snapshot();
    try {
      core.store.transaction(() => core.agents.saveDraft(agent.id, draft));
    } catch (error) {
      // The reply is still in memory, and storing it whole will wait for room.
      core.log("A draft could not be saved.", error);
    }
  }

  signal.throwIfAborted();
  signal.addEventListener("abort", stop);
  try {
    return await prompt.send({
      thinking: agent.thinking,
      signal: request.signal,
      onBytes: () => {
        heardAt = clock.now();
      },
      onPiece(piece) {
        live.addPiece(piece);
        chars += piece.text.length;
        cancelSave ??= clock.after(Math.max(SAVE_DRAFT_MS, chars / SAVED_CHARS_PER_MS), saveDraft);
      },
    });
  } finally {
    signal.removeEventListener("abort", stop);
    cancelStall();
    cancelSave?.();
  }
}
