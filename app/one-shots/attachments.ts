import type { OneShotEnding } from "../contract/delegate.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Desk } from "./desk.ts";
import type { OneShotRow } from "./one-shot-rows.ts";
import { cancel, detach, handOver } from "./ties.ts";

/** Ties one-shots to the connections that wait for them. A connection is known by the signal of its end. */
export function openAttachments(desk: Desk) {
  const { core, oneShots, closing } = desk;
  const attached = new WeakMap<AbortSignal, OneShotRow>();

  /** Nothing, once it has been resumed by another command. */
  function current({ id, firstRun }: OneShotRow): OneShotRow | undefined {
    const row = oneShots.get(id);
    return row?.firstRun === firstRun ? row : undefined;
  }

  function change(row: OneShotRow, how: typeof cancel): void {
    if (closing.aborted || current(row)?.tie !== "attached") return;
    const changed = desk.save(() => {
      const now = current(row);
      if (now) how(desk, now);
    });
    changed.catch((error) => core.log(`${row.id}: it could not be parted from its command.`, error));
  }

  return {
    attach(ended: AbortSignal, id: string): void {
      const row = oneShots.get(id) as OneShotRow;
      attached.set(ended, row);
      if (ended.aborted) change(row, cancel);
      else ended.addEventListener("abort", () => change(row, cancel));
    },

    async answer(ended: AbortSignal, detachAfterMs: number | undefined): Promise<OneShotEnding | null> {
      const row = attached.get(ended);
      if (!row) throw new ParlorError("invalid", "This connection has started no one-shot.");
      let isLeaving = false;
      const leave = () => {
        isLeaving = true;
        change(row, detach);
      };
      if (detachAfterMs === 0) leave();
      const disarm = detachAfterMs ? core.clock.after(detachAfterMs, leave) : undefined;
      // Detached by its bash's timeout, the command waits for the signal: its script must not go on with no answer.
      const isOver = () => {
        const now = current(row);
        return !now || (now.tie === "attached" ? now.phase === "ended" : isLeaving) || undefined;
      };
      await core.until(row.id, isOver, AbortSignal.any([ended, closing])).finally(disarm);
      return core.store.transaction(() => {
        const now = current(row);
        if (!now) throw new ParlorError("not-found", "The one-shot no longer exists.");
        return now.tie === "attached" ? handOver(desk, now) : null;
      });
    },
  };
}
