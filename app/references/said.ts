import { fold, wordsOf } from "../contract/matching.ts";
import { namedBy, type ReferenceOffer, tokenFor } from "../contract/references.ts";
import { textOf } from "../engine/transcript.ts";
import { addressOf } from "../memory/verbatim.ts";
import { find } from "../search/find.ts";
import { RECALL } from "../search/searchable.ts";
import type { TextIndex } from "../search/text-index.ts";
import type { StoredEntry } from "../store/entries.ts";
import { gistOf, pointerBy, type Subject } from "./subject.ts";
import type { View } from "./view.ts";

// Messages and licks are both entries of the agent's own branch, which is all that `recall` can return.

/** Of each kind. */
const OFFERED = 4;
/** Entries looked at for one key. Most are calls and results; a longer query reaches further back. */
const LOOKED_AT = 300;

interface Said {
  what: "message" | "lick";
  by: string;
  text: string;
}

function saidIn({ agent }: View, entry: StoredEntry): Said | undefined {
  if (entry.kind === "user") return { what: "message", by: entry.from?.name ?? "You", text: entry.text };
  if (entry.kind === "lick") {
    const { channel, title, line, body } = entry.lick;
    // A report's first line is its title again, in brackets for the model.
    return { what: "lick", by: title, text: channel === "scoop-notify" ? body : `${line}\n${body}`.trim() };
  }
  const text = entry.kind === "assistant" && textOf(entry.blocks);
  return text ? { what: "message", by: agent.name, text } : undefined;
}

export async function offerSaid(view: View, index: TextIndex, typed: string, signal: AbortSignal) {
  const { core, agent } = view;
  const { what: only, id: query = typed } = namedBy(typed) ?? {};
  if (only === "scoop" || only === "report") return [];
  const words = wordsOf(query);

  async function* candidates() {
    if (words.length > 0) {
      const guide = () => (id: number) => core.entries.newestThrough(agent.head, id) ?? 0;
      for await (const { entry } of find(core, index, query, { guide, thinking: false, signal })) yield entry;
      return;
    }
    for (const { id, kind } of core.entries.walkBack(agent.head, { limit: LOOKED_AT * 10 })) {
      if (kind === "lick" || (only !== "lick" && (kind === "user" || kind === "assistant"))) yield core.entries.get(id);
    }
  }

  const offers = { lick: [] as ReferenceOffer[], message: [] as ReferenceOffer[] };
  let looked = 0;
  for await (const entry of candidates()) {
    if (++looked > LOOKED_AT) break;
    const said = saidIn(view, entry);
    if (!said || (only && said.what !== only) || offers[said.what].length >= (only ? 2 * OFFERED : OFFERED)) continue;
    // The index also knows a reply by its calls, and a lick by its tag.
    const folded = words.length > 0 ? fold(`${said.by} ${said.text}`) : "";
    if (!words.every((word) => folded.includes(word))) continue;
    const { what, by } = said;
    const gist = gistOf(view, said.text);
    const [label, detail] = what === "lick" ? [by, gist] : [gist, by];
    offers[what].push({ what, token: tokenFor(`${what}:${entry.id}`), label, detail });
  }
  return [...offers.lick, ...offers.message];
}

export function saidSubject(view: View, what: Said["what"], number: string): Subject | undefined {
  const { core, agent } = view;
  const id = /^\d{1,15}$/.test(number) ? Number(number) : 0;
  const entry = core.entries.newestThrough(agent.head, id) === id ? core.entries.get(id) : undefined;
  const said = entry && saidIn(view, entry);
  if (!entry || said?.what !== what) return undefined;
  const sender = entry.kind === "user" && !entry.from ? "the user" : said.by;
  return {
    name: what === "lick" ? `Lick: ${gistOf(view, said.by)}` : `Message from ${sender}`,
    pointer: pointerBy(view, RECALL, { address: addressOf(id) }, "For all of it"),
    read: async () => ({ text: core.secrets.mask(said.text) }),
  };
}
