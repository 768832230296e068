import { wordsOf } from "../engine/enclosures.ts";
import type { StoredEntry } from "../store/entries.ts";

export const RECALL = "recall";

/** One stretch of an entry's words. */
export interface Passage {
  text: string;
  /** Its place in a reply. */
  block?: number;
  /** Only the user may read it: a model is never handed old reasoning. */
  thinking?: true;
}

/** What a search can find in an entry. Recalls are left out: they only repeat what is elsewhere, and would crowd it. */
export function passagesOf(entry: StoredEntry): Passage[] {
  switch (entry.kind) {
    case "assistant":
      return entry.blocks.flatMap((part, block): Passage[] => {
        if (part.type === "call") return part.name === RECALL ? [] : [{ text: valuesIn(part.input).join("\n"), block }];
        return [{ text: part.text, block, ...(part.type === "thinking" && { thinking: true }) }];
      });
    case "user":
      return [{ text: wordsOf({ ...entry, expansion: undefined }) }];
    case "result":
      return isRecalled(entry) ? [] : [{ text: entry.text }];
    case "note":
    case "summary":
    case "notice":
      return [];
    default:
      return "text" in entry ? [{ text: entry.text }] : [];
  }
}

export function isRecalled(entry: StoredEntry): boolean {
  return entry.kind === "result" && entry.detail?.type === "recalled";
}

/** Arguments as they were meant, without JSON's escapes. */
function valuesIn(input: unknown): string[] {
  if (typeof input === "object") return Object.values(input ?? {}).flatMap(valuesIn);
  return [String(input)];
}
