import type { Invocation } from "../engine/handles.ts";
import type { Store } from "../store/store.ts";

export interface ScoopWait extends Pick<Invocation, "cause" | "chain"> {
  id: number;
  agent: string;
  scoops: string[];
  deadline: number | null;
  /** Its lick starts no run. */
  quiet: 0 | 1;
}

type StoredWait = Omit<ScoopWait, "scoops" | "cause" | "chain"> & {
  scoops: string;
  cause: string | null;
  chain: string | null;
};

export type WaitRows = ReturnType<typeof waitRows>;

export function waitRows({ sql }: Store) {
  const read = ({ scoops, cause, chain, ...wait }: StoredWait): ScoopWait => ({
    ...wait,
    scoops: JSON.parse(scoops),
    cause: cause ?? undefined,
    chain: chain ? JSON.parse(chain) : undefined,
  });
  return {
    all: () => sql<StoredWait>("SELECT * FROM scoop_waits").all().map(read),

    on: (scoop: string) =>
      sql<StoredWait>("SELECT * FROM scoop_waits WHERE instr(scoops, ?) > 0").all(JSON.stringify(scoop)).map(read),

    insert: ({ agent, scoops, deadline, cause, chain, quiet }: Omit<ScoopWait, "id">) =>
      read(
        sql(
          "INSERT INTO scoop_waits (agent, scoops, deadline, cause, chain, quiet) VALUES (?, ?, ?, ?, ?, ?) RETURNING *",
        ).get(
          agent,
          JSON.stringify(scoops),
          deadline,
          cause ?? null,
          chain ? JSON.stringify(chain) : null,
          quiet,
        ) as StoredWait,
      ),

    hush: (agent: string) => void sql("UPDATE scoop_waits SET quiet = 1 WHERE agent = ?").run(agent),
    delete: (id: number) => void sql("DELETE FROM scoop_waits WHERE id = ?").run(id),
  };
}
