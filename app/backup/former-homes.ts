import type { Feature } from "../engine/core.ts";
import type { Tables } from "../store/tables.ts";

/**
 * Messages name attachments, reports and outputs by their paths, and what a model was sent never changes.
 * So a conversation that began in another home is told where those are now.
 */
export function formerHomes({ facts, entries }: Pick<Tables, "facts" | "entries">, root: string): Feature {
  const moves = facts.get("formerHomes")?.filter(({ path }) => path !== root) ?? [];
  return {
    sections({ head }) {
      const former = new Set(moves.flatMap(({ path, through }) => (entries.newestThrough(head, through) ? path : [])));
      if (former.size === 0) return {};
      return { moved: `Whatever earlier messages name below ${[...former].join(" or ")} is now below ${root}.` };
    },
  };
}
