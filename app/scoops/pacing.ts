import type { Core, Feature } from "../engine/core.ts";
import type { ModelRequest } from "../engine/send.ts";
import { ProviderError } from "../providers/provider-error.ts";

/** Room for a whole fan-out, its cones and their summaries, so that a healthy provider is never held back. */
const DEFAULT_MAX_CONCURRENT = 128;
/** The pause after a rate limit that names no time. It doubles while nothing gets through. */
const FIRST_PAUSE_MS = 500;
/** Nobody is held in silence for longer. After it one request tries, and its own retries show in its chat. */
const MAX_PAUSE_MS = 60_000;
/** This long after a pause, a provider has its full limit again. */
const FORGIVEN_AFTER_MS = 60_000;

type Surroundings = Pick<Core, "clock" | "settings">;

/** Requests to one provider share a limit, and back off together when it refuses one. Cones go before scoops. */
export function pacing(core: Surroundings, isCone: (agent: string) => boolean): Feature {
  const lanes = new Map<string, ReturnType<typeof openLane>>();
  return {
    async aroundRequest(request, proceed) {
      const provider = request.model.slice(0, request.model.indexOf("/"));
      const lane = lanes.get(provider) ?? openLane(core, provider);
      lanes.set(provider, lane);

      await lane.enter(isCone(request.run.agent), request);
      const pausesBefore = lane.pauses();
      try {
        const reply = await proceed(request);
        lane.succeeded();
        return reply;
      } catch (error) {
        if (error instanceof ProviderError && error.isRateLimit) lane.limited(pausesBefore, error.retryAfterMs);
        throw error;
      } finally {
        lane.leave();
      }
    },
  };
}

/** One provider's requests. An agent has a round and a summary open at most, which bounds the queues. */
function openLane({ clock, settings }: Surroundings, provider: string) {
  const cones = new Set<() => void>();
  const scoops = new Set<() => void>();
  let running = 0;
  /** How many the provider has lately been seen to accept at once. */
  let tolerated = Number.POSITIVE_INFINITY;
  let resumeAt = 0;
  let pauses = 0;
  let nextPauseMs = FIRST_PAUSE_MS;
  let cancelTimer: (() => void) | undefined;

  function admit(): void {
    cancelTimer?.();
    cancelTimer = undefined;
    if (cones.size + scoops.size === 0) return;
    const pauseMs = Math.min(resumeAt - clock.now(), MAX_PAUSE_MS);
    if (pauseMs > 0) {
      cancelTimer = clock.after(pauseMs, resume);
      return;
    }
    if (-pauseMs >= FORGIVEN_AFTER_MS) tolerated = Number.POSITIVE_INFINITY;
    const limit = Math.min(tolerated, settings().providers[provider]?.maxConcurrent ?? DEFAULT_MAX_CONCURRENT);
    for (const queue of [cones, scoops]) {
      for (const start of queue) {
        if (running + 1 > limit) return;
        queue.delete(start);
        running++;
        start();
      }
    }
  }

  /** The timer decides, so a clock that was set back cannot stretch a pause. */
  function resume(): void {
    resumeAt = clock.now();
    admit();
  }

  return {
    pauses: () => pauses,

    enter(isCone: boolean, { signal, onWait }: ModelRequest): Promise<void> {
      signal.throwIfAborted();
      const queue = isCone ? cones : scoops;
      return new Promise((resolve, reject) => {
        const start = () => {
          signal.removeEventListener("abort", giveUp);
          resolve();
        };
        const giveUp = () => {
          queue.delete(start);
          reject(signal.reason);
          admit();
        };
        signal.addEventListener("abort", giveUp, { once: true });
        queue.add(start);
        admit();
        if (queue.has(start)) onWait?.("provider");
      });
    },

    /** One more place for each full set of replies. */
    succeeded(): void {
      tolerated += 1 / Math.floor(tolerated);
      nextPauseMs = FIRST_PAUSE_MS;
    },

    limited(pausesBefore: number, retryAfterMs: number | undefined): void {
      // Those still running are what the provider let in.
      tolerated = Math.max(1, Math.min(tolerated, running - 1));
      // Requests that were sent together and refused together are one refusal.
      const isNews = pausesBefore === pauses;
      const pauseMs = Math.min(retryAfterMs ?? (isNews ? nextPauseMs : 0), MAX_PAUSE_MS);
      resumeAt = Math.max(resumeAt, clock.now() + pauseMs);
      if (!isNews) return;
      pauses++;
      nextPauseMs *= 2;
    },

    leave(): void {
      running--;
      admit();
    },
  };
}
