import { activeBranch } from "../engine/active-branch.ts";
import type { Core } from "../engine/core.ts";
import { sum, tokensOf } from "../engine/size.ts";
import type { AgentRow } from "../store/agents.ts";
import type { Link } from "../store/entries.ts";

/** Of the room beside the system prompt. Together they leave about half of it for new work. */
const KEPT = { share: 0.25, maxTokens: 30_000 };
const SUMMARY = { share: 0.3, maxTokens: 20_000, minTokens: 400 };
/** The newest round is what the model is working on, so it is kept even when it takes this much. */
const NEWEST_ROUND_SHARE = 0.5;

export interface CompactionPlan {
  /** The newest entry that the summary replaces. Everything after it stays as it is. */
  through: number;
  /** The summary that this one carries on from. */
  previous: number | null;
  summaryTokens: number;
}

/** A reply or an input. */
export function startsRound({ kind }: Link): boolean {
  return kind === "assistant" || kind === "user" || kind === "lick";
}

/** Where the rounds begin that the model has yet to read: its last reply if that has results, and the inputs since. */
function firstUnread(links: Link[]): number {
  // A reply that broke off adds nothing to a request, and the model is asked again.
  const reply = links.findLastIndex(({ kind, estimate }) => kind === "assistant" && estimate > 0);
  return links.findLastIndex(({ kind }) => kind === "result") > reply ? reply : reply + 1;
}

/**
 * Chooses where to cut so that the request fits well within `limit`, always between rounds.
 * What the model has not read stays, as far as it fits beside the summary. Nothing, if no cut would make it smaller.
 */
export function planCompaction(core: Core, agent: AgentRow, limit: number): CompactionPlan | undefined {
  const { summary, contexts, links } = activeBranch(core, agent.head);
  const fixed = contexts[0] ? tokensOf(contexts[0]) : 0;
  const carried = summary ? tokensOf(summary) : 0;
  const spoken = sum(links, ({ estimate }) => estimate);
  // Where the provider counts more than we estimate, the room is that much smaller in our terms.
  const undercount = Math.max(1, core.entries.tokensAt(agent.head) / (fixed + carried + spoken));
  const room = Math.max(0, Math.max(limit / undercount - fixed, (limit - fixed) / undercount));
  const summaryTokens = Math.floor(Math.max(SUMMARY.minTokens, Math.min(SUMMARY.maxTokens, room * SUMMARY.share)));
  const keepTokens = Math.min(KEPT.maxTokens, room * KEPT.share);
  const isUnfinished = core.calls.open(agent.id).length > 0;
  const unreadFrom = firstUnread(links);

  let keptFrom = links.length;
  let kept = 0;
  for (let index = links.length - 1, tokens = 0; index >= 0; index--) {
    const link = links[index] as Link;
    tokens += link.estimate;
    if (!startsRound(link)) continue;
    const isNewest = keptFrom === links.length;
    const most = index >= unreadFrom ? room - summaryTokens : isNewest ? room * NEWEST_ROUND_SHARE : keepTokens;
    if (tokens > most && !(isNewest && isUnfinished)) break;
    keptFrom = index;
    kept = tokens;
  }

  const through = links[keptFrom - 1]?.id;
  const shrinks = (carried + spoken - kept) * undercount > summaryTokens;
  return through && shrinks ? { through, previous: summary?.id ?? null, summaryTokens } : undefined;
}

/** Whether the branch still is the one that was planned for: no rewind went past the cut, and no other summary landed. */
export function stillApplies(core: Core, agent: AgentRow, plan: CompactionPlan): boolean {
  const { summary, links } = activeBranch(core, agent.head);
  return (summary?.id ?? null) === plan.previous && links.some(({ id }) => id === plan.through);
}
