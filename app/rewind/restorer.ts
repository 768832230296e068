import type { Licks } from "../licks/licks.ts";
import { readable } from "./journal/byte-path.ts";
import type { Journal } from "./journal/journal.ts";
import { restore, type Step } from "./restore.ts";

export type Restorer = ReturnType<typeof createRestorer>;

/** Restores files so that neither a watch nor a running command takes it for news. Resolves as `restore` does. */
export function createRestorer(journal: Journal, unnoticed: Licks["unnoticed"]) {
  return async (agent: string, steps: Step[], resumed = false): Promise<Map<string, string>> => {
    if (steps.length === 0) return new Map();
    const paths = steps.map(({ path }) => path);
    return unnoticed(agent, paths.map(readable), resumed, async () => {
      await using _claim = await journal.claim(paths);
      return await restore(journal.contents, steps, resumed);
    });
  };
}
