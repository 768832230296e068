import type { Prompt, Rewound } from "../contract/rewind.ts";
import type { Position } from "../engine/fork.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Store } from "../store/store.ts";
import type { Step } from "./restore.ts";

export interface Choices {
  keepFiles: boolean;
  take: string[];
  leave: string[];
}

/** All that it takes to finish a rewind after a crash, and to undo it. */
export interface RewindRecord extends Choices, Pick<Rewound, "left" | "caveats"> {
  from: Position & Pick<AgentRow, "held">;
  base: number | null;
  calls: string[];
  prompt: Prompt;
  /** The notice so far. */
  said: string[];
  /** By participant. */
  taken: Record<string, unknown>;
}

export interface RewindRow {
  id: number;
  agent: string;
  /** Conversation and participants change in the commit that makes it `forked` or `undoing`. Files follow. */
  state: "forked" | "restoring" | "done" | "undoing" | "undone";
  notice: number | null;
  record: RewindRecord;
}

export function rewindRows({ sql }: Store) {
  const select = (rest: string, ...values: unknown[]) =>
    sql<Omit<RewindRow, "record"> & { record: string }>(`SELECT id, agent, state, notice, record FROM rewinds ${rest}`)
      .all(...values)
      .map((row): RewindRow => ({ ...row, record: JSON.parse(row.record) }));

  return {
    unfinished: () => select("WHERE state NOT IN ('done', 'undone')"),
    lastDone: (agent: string) => select("WHERE agent = ? AND state = 'done' ORDER BY id DESC LIMIT 1", agent).at(0),

    insert(agent: string, record: RewindRecord, at: number): RewindRow {
      const insert = sql("INSERT INTO rewinds (agent, at, state, record) VALUES (?, ?, 'forked', ?)");
      const id = Number(insert.run(agent, at, JSON.stringify(record)).lastInsertRowid);
      return { id, agent, state: "forked", notice: null, record };
    },

    save(row: RewindRow): RewindRow {
      const { id, state, notice, record } = row;
      sql("UPDATE rewinds SET state = ?, notice = ?, record = ? WHERE id = ?").run(
        state,
        notice,
        JSON.stringify(record),
        id,
      );
      return row;
    },

    steps: (id: number) => sql<Step>("SELECT path, before, after FROM rewind_steps WHERE rewind = ?").all(id),

    addSteps(id: number, steps: Step[]) {
      const insert = sql("INSERT INTO rewind_steps VALUES (?, ?, ?, ?)");
      for (const { path, before, after } of steps) insert.run(id, path, before, after);
    },

    dropSteps(id: number, paths: Iterable<string>) {
      for (const path of paths) sql("DELETE FROM rewind_steps WHERE rewind = ? AND path = ?").run(id, path);
    },
  };
}
