import type { Entry } from "../../app/contract/entries.ts";
import type { Row } from "./row.ts";

const dayOf = ({ at }: Entry) => new Date(at).toDateString();

/** Marks the message or lick with which a new day begins, or another model takes over. */
export function withDividers(rows: Row[], entries: Entry[]): Row[] {
  const changes = new Map<string, string[]>();
  const mark = ({ id }: Entry, change: string) =>
    changes.set(`entry-${id}`, [...(changes.get(`entry-${id}`) ?? []), change]);
  let input: Entry | undefined;
  let unanswered: Entry | undefined;
  let model: string | undefined;

  for (const entry of entries) {
    if (entry.kind === "user" || entry.kind === "lick") {
      if (input && dayOf(input) !== dayOf(entry)) mark(entry, dayInWords(entry.at));
      input = entry;
      unanswered = entry;
    } else if (entry.kind === "assistant") {
      // A change in the middle of a turn is marked at the next message.
      if (unanswered && model && model !== entry.model) mark(unanswered, `Now ${entry.model}`);
      if (unanswered || !model) model = entry.model;
      unanswered = undefined;
    }
  }
  if (changes.size === 0) return rows;
  return rows.flatMap((row): Row[] => {
    const text = changes.get(row.key)?.join(" · ");
    return text ? [{ type: "divider", key: `${row.key}-divider`, text }, row] : [row];
  });
}

/** Never "Today", which a window that stays open would go on saying tomorrow. */
function dayInWords(at: number): string {
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return new Date(at).toLocaleDateString([], { weekday: "long", month: "long", day: "numeric", year });
}
