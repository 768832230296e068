import type { Activity, DraftBlock, Progress, RetryCountdown } from "../contract/agents.ts";
import { extendDraft } from "../contract/draft.ts";
import type { RunRow } from "../store/runs.ts";
import type { Events } from "./events.ts";

/** Streamed text and output reach a window about once a frame. */
const FRAME_MS = 16;
/** A running call's row shows this much of the end of its output. */
const LIVE_OUTPUT_CHARS = 8_000;
const PROGRESS_CHARS = 200;

export type Activities = ReturnType<typeof createActivities>;
export type Live = ReturnType<typeof createLive>;

/** What each working agent is doing this instant. It exists only in memory, to be shown. */
export function createActivities(events: Events) {
  const byAgent = new Map<string, Live>();
  return {
    of(run: RunRow): Live {
      const live = byAgent.get(run.agent) ?? createLive(events, run);
      byAgent.set(run.agent, live);
      return live;
    },
    end(agent: string) {
      byAgent.get(agent)?.flush();
      byAgent.delete(agent);
    },
  };
}

export function freshActivity(run: RunRow): Activity {
  return { run: run.id, startedAt: run.startedAt, draft: [], running: {}, progress: {}, retry: null };
}

function createLive(events: Events, run: RunRow) {
  const activity = freshActivity(run);
  const printed = new Set<string>();
  let unsent: DraftBlock[] = [];
  let frame: NodeJS.Timeout | undefined;

  function flush() {
    clearTimeout(frame);
    frame = undefined;
    if (unsent.length > 0) {
      const pieces = unsent;
      unsent = [];
      activity.draft = extendDraft(activity.draft, pieces);
      events.toChat(run.agent, () => ({ type: "draft", pieces }));
    }
    for (const call of printed) {
      const progress = activity.progress[call];
      events.toChat(run.agent, () => ({ type: "running", call, output: activity.running[call] ?? "", progress }));
    }
    printed.clear();
  }

  function flushSoon() {
    if (!frame && events.isOpen(run.agent)) frame = setTimeout(flush, FRAME_MS);
  }

  return {
    flush,

    /** Events from now on continue exactly from what this returns. */
    snapshot(): Activity {
      flush();
      return activity;
    },

    addPiece(piece: DraftBlock) {
      unsent = extendDraft(unsent, [piece]);
      flushSoon();
    },

    /** For when the draft has become an entry, whose event empties it in the window too. */
    clearDraft() {
      unsent = [];
      activity.draft = [];
    },

    /** For when the draft held nothing worth keeping. */
    discardDraft() {
      this.clearDraft();
      events.toChat(run.agent, () => ({ type: "activity", activity }));
    },

    print(call: string, text: string) {
      activity.running[call] = ((activity.running[call] ?? "") + text).slice(-LIVE_OUTPUT_CHARS);
      printed.add(call);
      flushSoon();
    },

    progress(call: string, progress: Progress) {
      if (activity.running[call] === undefined) return;
      activity.progress[call] = { ...progress, message: progress.message?.slice(0, PROGRESS_CHARS) };
      this.print(call, "");
    },

    endCall(call: string) {
      delete activity.progress[call];
      delete activity.running[call];
      printed.delete(call);
    },

    setRetry(retry: RetryCountdown | null) {
      activity.retry = retry;
      events.toChat(run.agent, () => ({ type: "retry", retry }));
    },
  };
}
