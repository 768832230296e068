import { DAY_MS } from "../contract/durations.ts";
import type { Attachment } from "../contract/enclosures.ts";
import type { Core } from "../engine/core.ts";

// Drafts live in windows, so the host cannot see one being abandoned. A row keeps each upload's blobs for a while.

/** A draft may wait out a long holiday; a forgotten one does not hold its files for ever. */
export const DRAFTED_DAYS = 30;

export function keepDrafted({ store, clock }: Core, attachment: Attachment): void {
  store.sql("INSERT INTO drafted (at, attachment) VALUES (?, ?)").run(clock.now(), JSON.stringify(attachment));
}

/** From now on their message names them. The same file in another draft has a row of its own. */
export function releaseDrafted({ store }: Core, sent: Attachment[]): void {
  const oldest = "SELECT min(id) FROM drafted WHERE attachment ->> 'blob' = ?";
  for (const { blob } of sent) store.sql(`DELETE FROM drafted WHERE id = (${oldest})`).run(blob);
}

export async function expireDrafted({ store, clock }: Core): Promise<void> {
  const before = clock.now() - DRAFTED_DAYS * DAY_MS;
  if (!store.sql("SELECT 1 FROM drafted WHERE at < ?").get(before)) return;
  await store.commit(() => store.sql("DELETE FROM drafted WHERE at < ?").run(before));
}
