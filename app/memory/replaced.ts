import { setImmediate as nextTick } from "node:timers/promises";
import { isAttachment } from "../contract/enclosures.ts";
import type { SummaryBody } from "../contract/entries.ts";
import type { OutsideText } from "../contract/memory.ts";
import { activeBranch } from "../engine/active-branch.ts";
import type { Core } from "../engine/core.ts";
import { clip, estimateTokens, fairShare, imagesIn } from "../engine/size.ts";
import { type CompactionPlan, startsRound } from "./compaction-plan.ts";
import { snapshotsIn } from "./kept-references.ts";
import { outsideTextIn } from "./outside-text.ts";
import { addressOf, verbatim } from "./verbatim.ts";

// The rounds that a summary or a trim replaces, and what either carries on from them without a model.

const ENTRIES_PER_SLICE = 250;

export interface Said {
  id: number;
  speaker: string;
  text: string;
  images: number;
  points: boolean;
  startsRound: boolean;
  outside: OutsideText | undefined;
}

export async function readReplaced(
  core: Core,
  { through, previous }: Omit<CompactionPlan, "summaryTokens">,
): Promise<Said[]> {
  // The previous summary sits after the entries that it kept, so the cut may lie on either side of it.
  const { links } = activeBranch(core, Math.max(through, previous ?? 0));
  const said: Said[] = [];
  for (const [index, link] of links.filter(({ id }) => id <= through).entries()) {
    const entry = core.entries.get(link.id);
    const words = verbatim(entry);
    const facts = { images: imagesIn(entry), startsRound: startsRound(link), outside: outsideTextIn(entry) };
    if (words) said.push({ ...words, ...facts, points: snapshotsIn(entry).length > 0, id: link.id });
    if (index % ENTRIES_PER_SLICE === ENTRIES_PER_SLICE - 1) await nextTick();
  }
  return said;
}

/** What a summary knows without asking a model. */
export function carriedOn(previous: SummaryBody | undefined, said: Said[]) {
  const asked = said.filter(({ speaker }) => speaker === "user" || speaker === "lick");
  return {
    first: previous?.first ?? asked[0]?.id ?? null,
    latest: asked.at(-1)?.id ?? previous?.latest ?? null,
    rounds: said.filter(({ speaker }) => speaker === "you").length,
    fedBy: previous?.fedBy ?? said.find(({ outside }) => outside)?.outside,
  };
}

/** The words of these inputs, each once, sharing the room. */
export function fitRequests(core: Core, ids: (number | null)[], tokens: number): string[] {
  const requests = [...new Set(ids)].flatMap((id) => {
    if (!id) return [];
    const entry = core.entries.get(id);
    // References have a place of their own.
    const own = entry.kind === "user" ? { ...entry, enclosures: entry.enclosures?.filter(isAttachment) } : entry;
    return { id, text: verbatim(own)?.text ?? "" };
  });
  const share = fairShare(
    requests.map(({ text }) => estimateTokens(text)),
    tokens,
  );
  return requests.map(({ id, text }) => clip(text, share, `\n[Cut here. recall ${addressOf(id)} has all of it.]\n`));
}

export function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`;
}
