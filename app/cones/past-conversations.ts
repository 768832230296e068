import type { InputBody } from "../contract/entries.ts";
import { getAgent, updateAgent } from "../engine/agents.ts";
import type { Core } from "../engine/core.ts";
import { forkTo } from "../engine/fork.ts";
import { beginStopping } from "../engine/runs.ts";
import { append } from "../engine/transcript.ts";
import type { Home } from "../home.ts";
import { isOpen } from "../store/runs.ts";
import { branchCone, freeName } from "./branches.ts";

/** Its first message is among these, and names a conversation. */
const OPENING_ENTRIES = 20;
const TITLE_CHARS = 40;
/** One transaction rewrites this many entries: about a frame's worth of work. */
const SLICE_ENTRIES = 250;
/** What else quotes a past conversation. A call's id begins with its entry's. */
const LEFT_WITH_CONE = [
  "slots WHERE agent = @cone AND entry > @after AND entry < @through",
  "programs WHERE agent = @cone AND CAST(call AS INTEGER) BETWEEN @after AND @through",
  "program_replies WHERE cone = @cone AND CAST(call AS INTEGER) BETWEEN @after AND @through",
  "waits WHERE agent = @cone AND answer IS NOT NULL AND CAST(call AS INTEGER) BETWEEN @after AND @through",
  "rewinds WHERE agent = @cone AND notice BETWEEN @after AND @through",
  `inputs WHERE agent = @cone AND sender = 'user' AND state = 'withdrawn' AND NOT returned
     AND at <= (SELECT createdAt FROM agents WHERE id = @id)`,
];

export type PastConversations = ReturnType<typeof openPastConversations>;

/**
 * `/new`. The old conversation becomes an archived cone, so it is listed, searched, exported and reopened like any
 * other, and reopening it disturbs nobody. It shares its entries with the cone, so this costs the same at any length.
 * Open it after every other feature: they must hear of a run's end while its conversation is still the cone's.
 */
export function openPastConversations(core: Core, home: Home) {
  const { sql, transaction, commit } = core.store;

  function titleOf(head: number): string {
    const first = core.entries.walkForward(head, 0, OPENING_ENTRIES).find(({ kind }) => kind === "user");
    const words = first && core.entries.get<InputBody>(first.id).text.slice(0, 4 * TITLE_CHARS);
    const title = (words ?? "earlier").replace(/[\s\p{Cc}]+/gu, " ").trim();
    return title.length > TITLE_CHARS ? `${title.slice(0, TITLE_CHARS).replace(/\s\S*$|\p{Cs}$/u, "")}…` : title;
  }

  function putAway(id: string): void {
    const cone = getAgent(core, id);
    if (cone.head === null) return;
    const name = freeName(core, `${cone.name} · ${titleOf(cone.head)}`, (number) => (number > 1 ? ` (${number})` : ""));
    const past = branchCone(core, home, cone, { name, position: cone });
    const { id: through } = append(core, past.id, {
      kind: "notice",
      branched: true,
      text: `${cone.name} began a new conversation here, and kept its scoops and licks.`,
    });
    updateAgent(core, past.id, { archived: 1 });
    sql("INSERT INTO past_conversations VALUES (?, ?, ?)").run(past.id, id, through);
    sql("DELETE FROM branches WHERE agent = ?").run(id);
    sql("DELETE FROM seen_files WHERE agent = ?").run(id);
    // A first message's stdin is older than every entry, so it would be in each later conversation too.
    sql("DELETE FROM slots WHERE agent = ? AND entry IS NULL").run(id);
    core.agents.update(id, { held: 0 });
    forkTo(core, id, { ...cone, head: null, run: null });
  }

  // In the commit that ends the run, so whatever was sent meanwhile opens the new conversation, also after a crash.
  core.features.add({
    onRunEnded({ agent, state }) {
      if (state === "stopped" && sql("DELETE FROM starting_anew WHERE cone = ?").run(agent).changes > 0) putAway(agent);
    },
  });

  const newestOf = (cone: string) =>
    sql<{ id: string }>("SELECT id FROM past_conversations WHERE cone = ? ORDER BY through DESC").get(cone)?.id;

  return {
    /** Stops the cone first. Resolves with the id of the archived conversation, or null if there was none. */
    async startAnew(cone: string, signal: AbortSignal): Promise<string | null> {
      const before = newestOf(cone);
      transaction(() => {
        beginStopping(core, cone);
        if (isOpen(core.runs.latest(cone))) sql("INSERT OR IGNORE INTO starting_anew VALUES (?)").run(cone);
        else putAway(cone);
      });
      await core.until(cone, () => !sql("SELECT 1 FROM starting_anew WHERE cone = ?").get(cone) || undefined, signal);
      const past = newestOf(cone);
      return past && past !== before ? past : null;
    },

    /** Call before deleting a cone. If it is a past conversation, what was said in it becomes its own, and goes too. */
    async claimEntries(id: string): Promise<void> {
      const range = sql<{ cone: string; after: number; through: number }>(`
        SELECT cone, through,
          (SELECT coalesce(max(through), 0) FROM past_conversations WHERE cone = own.cone AND through < own.through) AS after
        FROM past_conversations own WHERE id = ?`).get(id);
      if (!range) return;
      const slice = `FROM entries WHERE agent = @cone AND id > @after AND id < @through ORDER BY id LIMIT ${SLICE_ENTRIES}`;
      const claimSlice = () => {
        sql(`DELETE FROM inputs WHERE run IN (SELECT run ${slice}) AND sender = 'user'`).run(range);
        return sql(`UPDATE entries SET agent = @id WHERE id IN (SELECT id ${slice})`).run({ ...range, id }).changes;
      };
      while ((await commit(claimSlice)) === SLICE_ENTRIES);
      await commit(() => {
        for (const rows of LEFT_WITH_CONE) sql(`DELETE FROM ${rows}`).run({ ...range, id });
      });
    },
  };
}
