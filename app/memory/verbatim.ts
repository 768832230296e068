import { wordsOf } from "../engine/enclosures.ts";
import type { StoredEntry } from "../store/entries.ts";

/** How a model names an entry, or a stretch of them, to `recall`. */
export function addressOf(from: number, to = from): string {
  return from === to ? `#${from}` : `#${from}-${to}`;
}

export interface Range {
  from: number;
  to: number;
}

/** Reads an address however a model is likely to write it: `12`, `#12–#40`. */
export function parseAddress(address: string): Range | undefined {
  const [, first, last = first] = /^#?(\d{1,15})(?:\s*(?:-|–|\.\.)\s*#?(\d{1,15}))?$/.exec(address.trim()) ?? [];
  const ends = [Number(first), Number(last)];
  return first ? { from: Math.min(...ends), to: Math.max(...ends) } : undefined;
}

export function headingOf(id: number, speaker: string, remark?: string): string {
  return `[${addressOf(id)} ${speaker}${remark ? `, ${remark}` : ""}]`;
}

/** Who spoke and what they said, as plain text; nothing, for an entry that no model reads. */
export function verbatim(entry: StoredEntry): { speaker: string; text: string } | undefined {
  switch (entry.kind) {
    case "assistant": {
      const parts = entry.blocks.flatMap((block) => {
        if (block.type === "call") return `${block.name}(${JSON.stringify(block.input)})`;
        return block.type === "text" && block.text.trim() ? block.text : [];
      });
      return parts.length > 0 ? { speaker: "you", text: parts.join("\n") } : undefined;
    }
    case "user":
      return { speaker: "user", text: wordsOf(entry) };
    case "result":
      return { speaker: entry.status === "ok" ? "result" : "failed result", text: entry.text };
    case "agenda":
    case "context":
    case "note":
    case "summary":
    case "notice":
    case "settled":
    case "end":
      return undefined;
    default:
      return { speaker: entry.kind, text: entry.text };
  }
}
