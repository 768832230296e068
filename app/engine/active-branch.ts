import type { SummaryBody } from "../contract/entries.ts";
import type { ContextBody, Link, StoredEntry } from "../store/entries.ts";
import type { Core } from "./core.ts";
import { sum, tokensOf } from "./size.ts";

/** The part of a branch that a model still reads: the newest summary, and what that has not replaced. */
export interface ActiveBranch {
  summary: StoredEntry<SummaryBody> | undefined;
  /** Newest first. */
  contexts: StoredEntry<ContextBody>[];
  /** Oldest first, without summaries and contexts. */
  links: Link[];
}

/** Costs what the window holds, however long the history behind it. */
export function activeBranch(core: Core, head: number | null): ActiveBranch {
  const newer = core.entries.walkBack(head, { stopAt: "summary" });
  const last = newer.at(-1);
  const summary = last?.kind === "summary" ? core.entries.get<SummaryBody>(last.id) : undefined;
  const kept = summary ? core.entries.walkBack(last?.parent ?? null, { after: summary.through }) : [];
  const all = [...newer, ...kept];
  return {
    summary,
    contexts: all.filter(({ kind }) => kind === "context").map(({ id }) => core.entries.get<ContextBody>(id)),
    links: all.filter(({ kind }) => kind !== "context" && kind !== "summary").reverse(),
  };
}

/** The size of a request under a new context, for which the provider's earlier counts no longer hold. */
export function estimateUnder(core: Core, head: number | null, context: ContextBody): number {
  const { summary, links } = activeBranch(core, head);
  return tokensOf(context) + (summary ? tokensOf(summary) : 0) + sum(links, ({ estimate }) => estimate);
}
