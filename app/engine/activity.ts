import type { Activity, DraftBlock, Progress, RetryCountdown } from "../contract/agents.ts";
import { extendDraft } from "../contract/draft.ts";
import type { RunRow } from "../store/runs.ts";
import type { Events } from "./events.ts";

/** Streamed text and output reach a window about once a frame. */
const FRAME_MS = 16;
/** A running call's row shows this much of the end of its output. */
const LIVE_OUTPUT_CHARS = 8_000;
const PROGRESS_CHARS = 200;

type Standing = Partial<Pick<Activity, "startedAt" | "waitsFor">>;

export type Activities = ReturnType<typeof createActivities>;
export type Live = ReturnType<typeof createLive>;

/** What each working agent is doing this instant. It exists only in memory, to be shown. */
export function createActivities(events: Events) {
  const byAgent = new Map<string, Live>();
  const listeners: ((agent: string) => void)[] = [];
  const tell = (agent: string) => {
    for (const listener of listeners) listener(agent);
  };
  return {
    /** Hears when an agent begins or ceases to wait. */
    onWaiting: (listener: (agent: string) => void) => void listeners.push(listener),
    update: (agent: string, change: Standing) => byAgent.get(agent)?.update(change),
    of(run: RunRow): Live {
      const live = byAgent.get(run.agent) ?? createLive(events, run, tell);
      byAgent.set(run.agent, live);
      return live;
    },
    end(agent: string) {
      byAgent.get(agent)?.flush();
      byAgent.delete(agent);
    },
  };
}

export function startOf({ workingSince, workedMs }: Pick<RunRow, "workingSince" | "workedMs">): number | null {
  return workingSince === null ? null : workingSince - workedMs;
}

export function freshActivity(run: RunRow): Activity {
  return { run: run.id, startedAt: startOf(run), draft: [], running: {}, progress: {}, retry: null, waitsFor: null };
}

function createLive(events: Events, run: RunRow, onWaiting: (agent: string) => void) {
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
      onWaiting(run.agent);
    },

    update({ startedAt = activity.startedAt, waitsFor = activity.waitsFor }: Standing) {
      if (startedAt === activity.startedAt && waitsFor === activity.waitsFor) return;
      flush();
      Object.assign(activity, { startedAt, waitsFor });
      events.toChat(run.agent, () => ({ type: "activity", activity }));
      onWaiting(run.agent);
    },
  };
}
