import { setImmediate as nextTick } from "node:timers/promises";
import { DAY_MS } from "../../contract/durations.ts";
import { overlap } from "./byte-path.ts";
import type { Placed } from "./contents.ts";
import type { Journal } from "./journal.ts";
import { contentOf, type Version } from "./version.ts";

/** Rows read or deleted before the host gets a turn. */
const ROWS_PER_SLICE = 2000;
/** Indexes of folders that are not in use may keep this much of the cap. They are only a matter of speed. */
const INDEX_SHARE = 0.5;
/** What is kept, and how much of a pack must be alive for it to be left as it is. Together they stay under the cap. */
const KEPT_SHARE = 0.7;
const MIN_ALIVE_SHARE = 0.75;

/** Forgets what is older than the limit or does not fit, oldest first, and frees the room that it took. */
export async function collect(journal: Journal): Promise<void> {
  const { core, contents } = journal;
  const { sql, commit } = core.store;
  const oldestAt = core.clock.now() - core.settings().journal.maxDays * DAY_MS;
  using witness = contents.witness();
  const packs = await contents.packs();
  await forgetIndexes(journal, oldestAt);

  async function* pages<Row>(query: string, start: object): AsyncGenerator<Row> {
    for (let after: unknown = start; after; await nextTick()) {
      journal.closing.throwIfAborted();
      const rows = sql<Row>(`${query} LIMIT ${ROWS_PER_SLICE}`).all(after);
      yield* rows;
      after = rows.at(-1);
    }
  }

  const dead = new Map<string, Placed>();
  const alive: Placed[] = [];
  let aliveBytes = 0;
  function keep(version: Version) {
    const placed = dead.get(contentOf(version) ?? "");
    if (!placed) return;
    dead.delete(placed.hash);
    alive.push(placed);
    aliveBytes += placed.size;
  }

  // A version only ever passes from the index to a change, and from there to a rewind. Read in that order,
  // none can slip by; whatever arrives by another way is witnessed.
  const stored = pages<Placed>("SELECT * FROM journal_contents WHERE hash > @hash ORDER BY hash", { hash: "" });
  for await (const placed of stored) dead.set(placed.hash, placed);
  const indexed = "SELECT * FROM journal_index WHERE (folder, name) > (@folder, @name) ORDER BY folder, name";
  for await (const { version } of pages<{ version: Version }>(indexed, { folder: "", name: "" })) keep(version);

  type Row = { id: number; at: number; before: Version; after: Version };
  const newestFirst = "SELECT id, at, before, after FROM journal_changes WHERE id < @id ORDER BY id DESC";
  let expired: Row | undefined;
  for await (const change of pages<Row>(newestFirst, { id: Number.MAX_SAFE_INTEGER })) {
    if (change.at < oldestAt || aliveBytes > journal.capBytes() * KEPT_SHARE) {
      expired = change;
      break;
    }
    keep(change.before);
    keep(change.after);
  }
  await commit(() => {
    core.facts.set("journalCollectedAt", core.clock.now());
    if (expired) core.facts.set("journalForgotUntil", expired.at);
    sql("DELETE FROM journal_gaps WHERE at <= ?").run(expired?.at ?? oldestAt);
    // Undo needs all of a rewind or none of it.
    sql("DELETE FROM rewinds WHERE state IN ('done', 'undone') AND at <= ?").run(Math.max(oldestAt, expired?.at ?? 0));
  });
  const expire = sql(`DELETE FROM journal_changes WHERE id IN (
    SELECT id FROM journal_changes WHERE id <= ? LIMIT ${ROWS_PER_SLICE})`);
  while (expired && (await commit(() => expire.run(expired.id).changes)) > 0) journal.closing.throwIfAborted();
  const steps = "SELECT rowid AS id, before, after FROM rewind_steps WHERE rowid > @id ORDER BY rowid";
  for await (const { before, after } of pages<Row>(steps, { id: 0 })) [before, after].forEach(keep);

  const unused = [...dead.keys()];
  while (unused.length > 0) {
    const some = unused.splice(-ROWS_PER_SLICE);
    await commit(() => {
      for (const hash of some)
        if (!witness.used.has(hash)) sql("DELETE FROM journal_contents WHERE hash = ?").run(hash);
    });
  }
  const byPack = Map.groupBy(alive, ({ pack }) => pack);
  for (const { pack, bytes } of packs) {
    const aliveInPack = (byPack.get(pack) ?? []).reduce((sum, { size }) => sum + size, 0);
    if (!witness.used.has(pack) && aliveInPack <= bytes * MIN_ALIVE_SHARE) await emptyPack(journal, pack);
  }
}

async function forgetIndexes({ core, index, lock, isOpen, capBytes }: Journal, oldestAt: number): Promise<void> {
  const { sql, commit } = core.store;
  const roots = sql<{ path: string; usedAt: number; bytes: number }>(
    "SELECT * FROM journal_roots ORDER BY usedAt DESC",
  );
  const all = roots.all();
  let bytes = 0;
  const kept = all.flatMap((root) => {
    bytes += root.bytes;
    return root.usedAt >= oldestAt && bytes <= capBytes() * INDEX_SHARE ? root.path : [];
  });
  for (const { path } of all.filter((root) => !overlap(kept, [root.path]))) {
    await lock.inTurn([path], async () => {
      if (isOpen(path)) return;
      for (let more = true; more; ) more = await commit(() => index.forgetSome(path, ROWS_PER_SLICE));
      await commit(() => sql("DELETE FROM journal_roots WHERE path = ?").run(path));
    });
  }
}

/** Moves what is still stored in a pack to the newest one, and removes it. */
async function emptyPack({ core, contents, closing }: Journal, pack: string): Promise<void> {
  const { sql, commit } = core.store;
  const rows = sql<Placed>(`SELECT * FROM journal_contents WHERE pack = ? LIMIT ${ROWS_PER_SLICE}`);
  for (let some = rows.all(pack); some.length > 0; some = rows.all(pack)) {
    closing.throwIfAborted();
    using batch = contents.batch();
    for (const { hash } of some) {
      const content = await contents.read(hash).catch(() => undefined);
      if (content) await batch.add(content);
    }
    const storeContents = await batch.seal(true);
    await commit(() => {
      for (const { hash } of some) sql("DELETE FROM journal_contents WHERE hash = ?").run(hash);
      storeContents();
    });
  }
  await contents.removePack(pack);
}
