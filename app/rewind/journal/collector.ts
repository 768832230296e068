import { DAY_MS } from "../../contract/durations.ts";
import type { JournalUsage } from "../../contract/rewind.ts";
import { collect } from "./collect.ts";
import type { Journal } from "./journal.ts";

/** The journal's size is looked at again once it has grown by this much of its cap. */
const GROWTH_SHARE = 1 / 32;

/** Decides when to collect: as the journal grows past its cap, and once a day of use. Never while Parlor is idle. */
export function createCollector(journal: Journal) {
  const { core, contents } = journal;
  let appendedAtLastLook = 0;
  let lookedAt = -Infinity;
  let looking: Promise<number> | undefined;

  const size = async () => (await contents.packs()).reduce((sum, { bytes }) => sum + bytes, 0);

  async function look(): Promise<number> {
    appendedAtLastLook = contents.appendedBytes();
    lookedAt = core.clock.now();
    const bytes = await size();
    const oldest = core.store.sql<{ at: number | null }>(`
      SELECT min(at) AS at FROM (
        SELECT * FROM (SELECT at FROM journal_changes ORDER BY id LIMIT 1) UNION ALL SELECT usedAt FROM journal_roots)`);
    const isStale = lookedAt - (core.facts.get("journalCollectedAt") ?? oldest.get()?.at ?? lookedAt) >= DAY_MS;
    if (bytes <= journal.capBytes() && !isStale) return bytes;
    await collect(journal);
    return size();
  }

  function lookOnce(): Promise<number> {
    looking ??= look().finally(() => {
      looking = undefined;
    });
    return looking;
  }

  const drained = () => Promise.allSettled([looking]);

  return {
    drained,

    consider() {
      const hasGrown = contents.appendedBytes() - appendedAtLastLook > journal.capBytes() * GROWTH_SHARE;
      if (journal.closing.aborted || (!hasGrown && core.clock.now() - lookedAt < DAY_MS)) return;
      lookOnce().catch((error) => journal.closing.aborted || core.log("The journal could not be collected.", error));
    },

    async usage(): Promise<JournalUsage> {
      await drained();
      return { bytes: await lookOnce(), maxBytes: journal.capBytes(), maxDays: core.settings().journal.maxDays };
    },
  };
}
