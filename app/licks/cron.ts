import { setImmediate as nextTick } from "node:timers/promises";
import { HOUR_MS } from "../contract/durations.ts";
import type { Core } from "../engine/core.ts";
import type { Channel } from "./outbox.ts";
import { calendarOf } from "./schedule.ts";
import { eventOf, type Trigger } from "./trigger.ts";
import type { TriggerRows } from "./trigger-rows.ts";

/** Timers stand still while a machine sleeps, and nothing announces a corrected clock: this is how late that can make a fire. */
const LONGEST_WAIT_MS = 60_000;
/** A clock set back by more than this was wrong before, and the schedule goes on from the new time. */
const CORRECTION_MS = 3 * HOUR_MS;
/** Ten weeks of every minute. */
const MAX_COUNTED_FIRES = 100_000;
const FIRES_PER_SLICE = 500;

interface Job {
  trigger: Trigger<"cron">;
  nextAfter(instant: number): number;
}

/** One timer for all schedules, and none without any. A fire and the note that it happened are one commit. */
export function openCron(core: Core, rows: TriggerRows, channel: Channel) {
  const { clock } = core;
  const firing = new Set<number>();
  let jobs: Job[] = [];
  let wanted: Trigger<"cron">[] = [];
  let loading: Promise<void> = Promise.resolve();
  let cancelTimer = () => {};

  function nextOf({ trigger, nextAfter }: Job): number {
    const now = clock.now();
    const since = rows.get(trigger.id)?.since ?? now;
    if (since - now <= CORRECTION_MS) return nextAfter(since);
    rows.update(trigger.id, { since: now });
    return nextAfter(now);
  }

  /** Done before it returns, unless there are many missed fires to count. */
  async function fire(job: Job, first: number, now: number): Promise<void> {
    const { trigger, nextAfter } = job;
    let last = first;
    let count = 0;
    firing.add(trigger.id);
    for (let at = first; at <= now && count < MAX_COUNTED_FIRES; at = nextAfter(at)) {
      last = at;
      if (++count % FIRES_PER_SLICE === 0) await nextTick();
    }
    firing.delete(trigger.id);
    if (!jobs.includes(job)) return;
    const times = count === 1 ? "once" : `${count === MAX_COUNTED_FIRES ? "at least " : ""}${count} times`;
    const due = new Date(first);
    const when = `${count > 1 ? "first " : ""}on ${due.toDateString()} at ${due.toTimeString().slice(0, 5)} local time`;
    const missed = `It was due ${times} while Parlor was closed or asleep, ${when}.`;
    const body = count > 1 || now - first > 2 * LONGEST_WAIT_MS ? missed : undefined;
    core.store.transaction(() => {
      rows.update(trigger.id, { since: count === MAX_COUNTED_FIRES ? now : last });
      channel.raise({ ...eventOf(trigger), count, body, eventId: String(last) });
    });
  }

  function look(): void {
    const now = clock.now();
    let waitMs = LONGEST_WAIT_MS;
    for (const job of jobs) {
      try {
        const due = nextOf(job);
        if (due <= now && !firing.has(job.trigger.id)) fire(job, due, now).catch(failed);
        waitMs = Math.min(waitMs, (due > now ? due : job.nextAfter(now)) - now);
      } catch (error) {
        failed(error);
      }
    }
    cancelTimer();
    if (jobs.length > 0) cancelTimer = clock.after(waitMs, look);
  }

  const failed = (error: unknown) => core.log("A schedule could not fire, and will be tried again.", error);

  function apply(triggers: Trigger<"cron">[]): void {
    wanted = triggers.filter(({ paused }) => !paused);
    jobs = [];
    cancelTimer();
    if (wanted.length === 0) return;
    for (const { id, schedule } of wanted) rows.rebase(id, schedule, clock.now());
    loading = import("croner")
      .then(({ Cron }) => {
        jobs = wanted.map((trigger) => ({ trigger, nextAfter: calendarOf(trigger.schedule, Cron) }));
        look();
      })
      .catch(failed);
  }

  return {
    apply,
    look,
    ready: () => loading,
    close: () => apply([]),
    nextFire(id: number): number | undefined {
      const job = jobs.find(({ trigger }) => trigger.id === id);
      return job?.nextAfter(Math.max(clock.now(), nextOf(job) - 1));
    },
  };
}
