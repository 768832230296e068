import { replyOf } from "../contract/entries.ts";
import type { Evidence } from "../contract/refine.ts";
import { activeBranch } from "../engine/active-branch.ts";
import type { Core } from "../engine/core.ts";
import { parseAddress, verbatim } from "../memory/verbatim.ts";
import { isRecalled } from "../search/searchable.ts";
import type { StoredEntry } from "../store/entries.ts";

const EXCERPT = { chars: 240, before: 60 };
/** Fewer would be found anywhere. */
const MIN_QUOTE_CHARS = 8;

const flat = (text: string) => text.trim().replace(/\s+/g, " ");

/**
 * The entry that is cited, by its address or by words from it: a model sees addresses only once it has recalled.
 * The user is shown the entry's own words, never the model's account of them.
 */
export function findEvidence(core: Core, head: number | null, cited: string): Evidence {
  const address = parseAddress(cited);
  if (address) {
    const isOnBranch = address.from === address.to && core.entries.newestThrough(head, address.to) === address.to;
    const found = isOnBranch && evidenceIn(core, core.entries.get(address.to), "");
    if (found) return found;
    throw new Error("The evidence is not the address of one earlier message or result. Quote its words instead.");
  }
  const quote = flat(cited).replace(/^["“](.*)["”]$/, "$1");
  if (quote.length < MIN_QUOTE_CHARS) throw new Error(`The evidence needs ${MIN_QUOTE_CHARS} characters or more.`);
  // What the cone says of an event is weaker than the event.
  const { own = [], others = [] } = Object.groupBy(activeBranch(core, head).links.toReversed(), ({ kind }) =>
    kind === "assistant" ? "own" : "others",
  );
  for (const { id } of [...others, ...own]) {
    const found = evidenceIn(core, core.entries.get(id), quote);
    if (found) return found;
  }
  throw new Error("Nothing in your window has the evidence's words. Quote exactly, or recall it and give its address.");
}

function evidenceIn(core: Core, entry: StoredEntry, quote: string): Evidence | undefined {
  const said = verbatim(entry);
  const reply = entry.kind === "result" ? core.entries.get(replyOf(entry.call)) : entry;
  // A refinement cannot be its own evidence, nor that of the next attempt.
  const refines =
    reply.kind === "assistant" && reply.blocks.some((one) => one.type === "call" && one.name === "refine");
  if (!said || refines || isRecalled(entry)) return undefined;
  const text = flat(core.secrets.mask(said.text));
  const at = text.toLowerCase().indexOf(quote.toLowerCase());
  if (at < 0) return undefined;
  const start = text.length <= EXCERPT.chars ? 0 : Math.max(0, at - EXCERPT.before);
  const end = start + EXCERPT.chars;
  const excerpt = `${start > 0 ? "…" : ""}${text.slice(start, end).toWellFormed()}${end < text.length ? "…" : ""}`;
  return { entry: entry.id, speaker: speakerOf(entry), excerpt };
}

function speakerOf(entry: StoredEntry): string {
  if (entry.kind === "user") return entry.from?.name ?? "You";
  if (entry.kind === "result") return entry.status === "ok" ? "A result" : "A failed call";
  return entry.kind === "assistant" ? "The cone" : "A lick";
}
