import type { ThinkingLevel } from "../contract/choices.ts";
import type { EndBody, Failure } from "../contract/entries.ts";
import type { AgentRow } from "./agents.ts";
import type { Root } from "./inputs.ts";
import type { Store } from "./store.ts";
import { cachedRows } from "./updater.ts";

export interface RunRow extends Root {
  id: number;
  agent: string;
  previous: number | null;
  base: number | null;
  model: string | null;
  thinking: ThinkingLevel;
  state: "running" | "stopping" | EndBody["outcome"];
  /** Up to its last pause. */
  workedMs: number;
  /** Null while it is paused. */
  workingSince: number | null;
  rounds: number;
  steps: number;
  resumes: number;
  reply: number | null;
  /** A `Failure`, as JSON. */
  failure: string | null;
}

export function isOpen(run: RunRow | undefined): run is RunRow & { state: "running" | "stopping" } {
  return run?.state === "running" || run?.state === "stopping";
}

export function failureOf(run: RunRow | undefined): Failure | undefined {
  return run?.state === "failed" && run.failure ? JSON.parse(run.failure) : undefined;
}

export function runsTable(store: Store, agents: { get(id: string): AgentRow | undefined }) {
  const { sql } = store;
  const rows = cachedRows<RunRow>(store, "runs");
  const get = (id: number | null) => (id === null ? undefined : rows.get(id));
  return {
    get,

    /** The newest run on an agent's active branch. */
    latest: (agent: string) => get(agents.get(agent)?.run ?? null),

    open: () =>
      sql<RunRow>(
        "SELECT runs.* FROM agents JOIN runs ON runs.id = agents.run WHERE runs.state IN ('running', 'stopping')",
      ).all(),

    insert: (
      agent: Pick<AgentRow, "id" | "run" | "head" | "model" | "thinking">,
      { root, origin }: Root,
      workingSince: number | null,
    ) =>
      sql(`INSERT INTO runs (agent, previous, base, model, thinking, root, origin, workingSince)
           VALUES (@id, @run, @head, @model, @thinking, @root, @origin, @workingSince)
           RETURNING *`).get({ ...agent, root, origin, workingSince }) as RunRow,

    update: rows.update,
  };
}
