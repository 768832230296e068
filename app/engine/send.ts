import type { DraftBlock, Obstacle } from "../contract/agents.ts";
import type { ThinkingLevel } from "../contract/choices.ts";
import type { Charge } from "../contract/usage.ts";
import { ProviderError } from "../providers/provider-error.ts";
import type { Prompt, Reply } from "../providers/types.ts";
import type { RunRow } from "../store/runs.ts";
import type { Core } from "./core.ts";
import type { Ending } from "./runs.ts";
import { answerCap, windowOf } from "./window.ts";

export interface ModelRequest {
  /** Whose it is, and so who pays. */
  run: RunRow;
  /** A `round` is the agent's own turn to speak; the rest are made on its behalf. */
  purpose: "round" | "summary" | "program";
  model: string;
  prompt: Prompt;
  /** By estimate. */
  inputTokens: number;
  thinking: ThinkingLevel;
  /** Lowers the model's own ceiling. */
  maxOutput?: number;
  signal: AbortSignal;
  /** A feature is holding it up; or, with null, it is leaving. */
  onWait?(obstacle: Obstacle | null): void;
  onPiece?(piece: DraftBlock): void;
  /** Joins the transaction that charges it, however it ended. */
  onCharged?(charge: Charge): void;
}

export interface ModelReply extends Reply {
  /** A feature cut the reply short, and this is how its run then ends. */
  ending?: Ending;
}

/** Every request to a model leaves through here, past each feature that meters or paces them. */
export function sendRequest(core: Core, request: ModelRequest): Promise<ModelReply> {
  const wrappers = core.features.all("aroundRequest");
  const through = (index: number, request: ModelRequest): Promise<ModelReply> =>
    wrappers[index]?.(request, (passed) => through(index + 1, passed)) ?? sendWatched(core, request);
  return through(0, request);
}

/** A silent server is a transient error. */
async function sendWatched(core: Core, request: ModelRequest): Promise<Reply> {
  const { clock } = core;
  const { prompt, thinking, signal, onPiece = () => {} } = request;
  const { stallMs } = core.settings().limits;
  const caps = [request.maxOutput, answerCap(windowOf(core, request.model), request.inputTokens)];
  const lowest = Math.min(...caps.filter((cap) => cap !== undefined));
  signal.throwIfAborted();
  request.onWait?.(null);

  const attempt = new AbortController();
  const stop = () => attempt.abort(signal.reason);
  let heardAt = clock.now();
  let cancelStall = clock.after(stallMs, checkStall);

  function checkStall() {
    const leftMs = Math.min(stallMs, heardAt + stallMs - clock.now());
    if (leftMs > 0) cancelStall = clock.after(leftMs, checkStall);
    else attempt.abort(new ProviderError("transient", `The model was silent for ${stallMs / 1000} seconds.`));
  }

  signal.addEventListener("abort", stop);
  try {
    return await prompt.send({
      thinking,
      maxOutput: Number.isFinite(lowest) ? lowest : undefined,
      signal: attempt.signal,
      onPiece,
      onBytes: () => {
        heardAt = clock.now();
      },
    });
  } finally {
    signal.removeEventListener("abort", stop);
    cancelStall();
  }
}
