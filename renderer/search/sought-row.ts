import { callId, type Entry } from "../../app/contract/entries.ts";
import { locate } from "../../app/contract/matching.ts";
import type { Place } from "../chat/chat-state.ts";
import type { Row } from "../transcript/row.ts";
import { entryRows } from "../transcript/rows.ts";

/** The row that shows a place, and the rows that must be open for it to be seen: itself, and its turn's fold. */
export function soughtRow(entries: Entry[], place: Place | null): { key?: string; opened: ReadonlySet<string> } {
  const entry = entries.find(({ id }) => id === place?.entry);
  if (!place || !entry) return { opened: new Set() };
  const unfolded = entryRows(entries, { liveRun: undefined, streamed: [], opened: new Set(), foldThrough: 0 });
  const rows = unfolded.filter(showing(entry, place));
  const holdsMatch = (row: Row) =>
    row.type === "text" && row.blocks.some(({ text }) => locate(text, place.query).length > 0);
  const key = (rows.find(holdsMatch) ?? rows[0])?.key;
  const ends = entries.filter(({ kind, run }) => kind === "end" && run === entry.run);
  return { key, opened: new Set([key ?? [], ends.map(({ id }) => `fold-${id}`)].flat()) };
}

function showing(entry: Entry, { block }: Place): (row: Row) => boolean {
  const type = entry.kind === "assistant" && block !== undefined ? entry.blocks[block]?.type : undefined;
  const call = entry.kind === "result" ? entry.call : type === "call" && callId(entry.id, block ?? 0);
  if (call)
    return (row) => (row.type === "call" && row.id === call) || (row.type === "settled" && row.settled.call === call);
  return (row) => `${row.key}-`.startsWith(`entry-${entry.id}-`) && (!type || row.type === type);
}
