import { type ScoopState, slugOf } from "../contract/scoops.ts";
import type { Core } from "../engine/core.ts";
import type { Reach } from "../policy/narrow.ts";
import type { Role } from "../roles/role.ts";
import { updater } from "../store/updater.ts";
import { isDeviceName } from "../windows-paths.ts";

/** Fixed when a scoop starts, so that editing a role does not change scoops at work. */
export interface Brief {
  role: Pick<Role, "name" | "prompt" | "systemPromptMode"> | null;
  /** Absent: all that a scoop can have. */
  tools?: string[];
  reach: Reach;
  /** What lies beyond its reach is denied, and nobody is asked. */
  noEscalate?: boolean;
  /** Takes the place of the standing instructions. */
  systemPrompt?: string;
  /** No skills, memories or project notes. */
  minimal?: boolean;
  keepRounds?: Role["keepRounds"];
}

export interface ScoopRow {
  id: string;
  cone: string;
  name: string;
  parent: string;
  state: ScoopState;
  /** 0 for a lasting scoop; for a one-shot, how deeply it is nested. */
  depth: number;
  muted: 0 | 1;
  turn: number | null;
  startedBy: string | null;
  droppedBy: string | null;
  brief: Brief;
}

type Changeable = Pick<ScoopRow, "id" | "state" | "muted" | "droppedBy">;

export type ScoopRows = ReturnType<typeof scoopRows>;

export const ID_PREFIX = "scoop:";
/** `agent send parent` means a scoop's parent, so no scoop may be called that. */
const RESERVED_HANDLE = "parent";

const CALLS = "(SELECT value FROM json_each(@calls))";

export const handleOf = (id: string) => id.slice(ID_PREFIX.length);

export function scoopRows({ store: { sql, cached }, agents }: Pick<Core, "store" | "agents">) {
  const select = (where: string, ...values: unknown[]): ScoopRow[] =>
    sql<Omit<ScoopRow, "brief"> & { brief: string }>(
      `SELECT scoops.*, cone, name FROM agents JOIN scoops USING (id) WHERE ${where} ORDER BY +agents.rowid`,
    )
      .all(...values)
      .map((row) => ({ ...row, brief: JSON.parse(row.brief) }));
  const count = (from: string, value: unknown) =>
    sql<{ n: number }>(`SELECT count(*) AS n FROM ${from}`).get(value)?.n ?? 0;

  return {
    get(id: string): ScoopRow | undefined {
      // The name, and whether it still exists, are its agent's.
      const agent = id.startsWith(ID_PREFIX) ? agents.get(id) : undefined;
      const scoop = agent && cached("scoops.id", id, () => select("id = ?", id)[0]);
      return scoop && { ...scoop, name: agent.name };
    },
    live: (cone: string) => select("cone = ? AND archived = 0", cone),
    everyLive: () => select("state = 'live'"),
    /** The one-shots that an agent's commands started, and that are still at work. */
    oneShotsOf: (parent: string) => select("parent = ? AND state = 'live' AND depth > 0", parent),
    countLive: (cone: string) => count("agents JOIN scoops USING (id) WHERE cone = ? AND archived = 0", cone),
    countStartedIn: (turn: number) => count("scoops WHERE turn = ?", turn),

    /** Newest first. */
    droppedIds: (cone: string, skip: number, limit: number) =>
      sql<{ id: string }>("SELECT id FROM agents WHERE cone = ? AND archived = 1 ORDER BY rowid DESC LIMIT ? OFFSET ?")
        .all(cone, limit, skip)
        .map(({ id }) => id),

    /** A handle is never given twice, even after its scoop is deleted. */
    claimHandle(name: string): string {
      const slug = slugOf(name);
      for (let number = count("scoop_handles WHERE slug = ?", slug) + 1; ; number++) {
        const handle = number === 1 ? slug : `${slug}-${number}`;
        // A handle also names a folder.
        if (handle === RESERVED_HANDLE || isDeviceName(handle)) continue;
        if (sql("INSERT OR IGNORE INTO scoop_handles VALUES (?, ?)").run(handle, slug).changes > 0) return handle;
      }
    },

    insert(scoop: Pick<ScoopRow, "id" | "parent" | "depth" | "turn" | "startedBy" | "brief">) {
      sql(`INSERT INTO scoops (id, parent, depth, turn, startedBy, brief)
           VALUES (@id, @parent, @depth, @turn, @startedBy, @brief)`).run({
        ...scoop,
        brief: JSON.stringify(scoop.brief),
      });
    },

    /** Brings back a one-shot that has ended. */
    revive(scoop: Pick<ScoopRow, "id" | "turn" | "startedBy" | "brief">) {
      sql(
        "UPDATE scoops SET state = 'live', droppedBy = NULL, turn = @turn, startedBy = @startedBy, brief = @brief WHERE id = @id",
      ).run({
        ...scoop,
        brief: JSON.stringify(scoop.brief),
      });
    },

    startedOrDroppedBy: (calls: Iterable<string>) =>
      sql<{ id: string }>(`SELECT id FROM scoops WHERE startedBy IN ${CALLS} OR droppedBy IN ${CALLS} ORDER BY +rowid`)
        .all({ calls: JSON.stringify([...calls]) })
        .map(({ id }) => id),

    /** Notes what it was, for a rewind of that call. */
    setMuted(id: string, muted: 0 | 1, cause: string | undefined) {
      const { changes } = sql("UPDATE scoops SET muted = ? WHERE id = ? AND muted <> ?").run(muted, id, muted);
      if (changes > 0 && cause) sql("INSERT INTO scoop_mutes VALUES (?, ?, ?)").run(cause, id, 1 - muted);
    },

    /** For each scoop whose mute these calls changed, what it was before the first of them. */
    mutesBefore: (calls: Iterable<string>) =>
      new Map(
        sql<{ scoop: string; was: 0 | 1 }>(
          `SELECT scoop, was FROM scoop_mutes WHERE cause IN ${CALLS} ORDER BY +rowid DESC`,
        )
          .all({ calls: JSON.stringify([...calls]) })
          .map(({ scoop, was }) => [scoop, was]),
      ),

    update: updater<Changeable>(sql, "scoops"),
  };
}
