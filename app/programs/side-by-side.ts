import { setImmediate as nextTick } from "node:timers/promises";
import type { Task } from "./program.ts";

/** Items that were answered earlier wait for nothing, so the host is given a breath after this many. */
const ITEMS_PER_SLICE = 64;

/**
 * Works through the items a few at a time, counting them on the step's row. The first error halts the program, and is
 * thrown once the work that was under way has let go.
 */
export async function sideBySide<Item, Result>(
  task: Task,
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const { core, call, halt, view } = task;
  const count = view.count ?? { done: 0, failed: 0, total: 0 };
  view.count = count;
  count.total += items.length;
  task.show();

  const results: Result[] = [];
  const queue = items.entries();
  async function lane() {
    let taken = 0;
    for (const [index, item] of queue) {
      if (++taken % ITEMS_PER_SLICE === 0) await nextTick();
      if (halt.signal.aborted || call.signal.aborted) return;
      results[index] = await work(item);
      count.done++;
      task.show();
    }
  }
  const lanes = Math.min(items.length, core.settings().programs.atOnce);
  await Promise.all(Array.from({ length: lanes }, () => lane().catch((error) => halt.abort(error))));
  call.signal.throwIfAborted();
  halt.signal.throwIfAborted();
  return results;
}
