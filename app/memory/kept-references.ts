import { isReference, type Sealed } from "../contract/enclosures.ts";
import type { Reference } from "../contract/references.ts";
import type { Core } from "../engine/core.ts";
import { estimateTokens } from "../engine/size.ts";
import type { StoredEntry } from "../store/entries.ts";
import { addressOf } from "./verbatim.ts";

/** The newest messages whose references a summary carries on. `recall` has the older ones. */
export const MAX_POINTING_MESSAGES = 8;

export function snapshotsIn(entry: StoredEntry): Sealed<Reference>[] {
  if (entry.kind !== "user") return [];
  return entry.enclosures?.filter(isReference).filter(({ captured }) => captured?.span) ?? [];
}

/**
 * What the user pointed at is summarised last: each snapshot stays word for word while there is room, the newest
 * first. One that does not fit leaves its name and address. Of several of one thing, only the newest counts.
 */
export function keptReferences(core: Core, messages: number[], tokens: number): string {
  const all = messages
    .toReversed()
    .flatMap((id) => snapshotsIn(core.entries.get(id)).map((sealed) => ({ id, sealed })));
  const byThing = Map.groupBy(all, ({ id, sealed }) => (sealed.selected ? `${id} ${sealed.token}` : sealed.token));
  let left = tokens;
  const fits = (text: string, instead = "") => {
    const more = estimateTokens(`${text}\n`) - estimateTokens(instead);
    if (more > left) return false;
    left -= more;
    return true;
  };
  const named = [...byThing.values()]
    .flatMap((same) => same.slice(0, 1))
    .map(({ id, sealed }) => ({
      line: `[The snapshot of ${JSON.stringify(sealed.captured?.name)} is gone from view. recall ${addressOf(id)} has it.]`,
      whole: `${addressOf(id)} ${sealed.reading}`,
    }))
    .filter(({ line }) => fits(line));
  return named
    .map(({ line, whole }) => (fits(whole, line) ? whole : line))
    .reverse()
    .join("\n");
}
