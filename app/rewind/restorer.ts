import { readable } from "./journal/byte-path.ts";
import type { Journal } from "./journal/journal.ts";
import { restore, type Step } from "./restore.ts";

export type Restorer = ReturnType<typeof createRestorer>;

/** Runs `write`, which changes these paths, so that whoever watches them does not take it for news. */
export type Unnoticed = <Result>(paths: string[], write: () => Promise<Result>) => Promise<Result>;

/** Restores files so that the rest of Parlor knows whose doing it is. Resolves with why each failed step was left. */
export function createRestorer(journal: Journal, unnoticed: Unnoticed) {
  return async (steps: Step[], resumed = false): Promise<Map<string, string>> => {
    if (steps.length === 0) return new Map();
    const paths = steps.map(({ path }) => path);
    await using _claim = await journal.claim(paths);
    return await unnoticed(paths.map(readable), () => restore(journal.contents, steps, resumed));
  };
}
