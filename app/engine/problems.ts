import type { Events } from "./events.ts";

export type Problems = ReturnType<typeof createProblems>;

/** What is wrong with the host as a whole, one sentence for each source. */
export function createProblems(events: Events) {
  const bySource = new Map<string, string>();
  const list = () => [...bySource.values()];
  return {
    list,
    get: (source: string) => bySource.get(source),
    set(source: string, problem: string | null) {
      if ((bySource.get(source) ?? null) === problem) return;
      if (problem === null) bySource.delete(source);
      else bySource.set(source, problem);
      events.toHost({ type: "problems", problems: list() });
    },
  };
}
