import type { Activity } from "../../app/contract/agents.ts";
import { extendDraft } from "../../app/contract/draft.ts";
import type { Entry } from "../../app/contract/entries.ts";
import type { Chat, ChatChange } from "../../app/contract/events.ts";

/** Where a search leads: an entry, for a reply one of its blocks, and the words to mark there. */
export interface Place {
  entry: number;
  block?: number;
  query: string;
}

export interface ChatState extends Chat {
  agent: string;
  /** Set while the entries stop short of the newest, after a jump: the entry to read on from. */
  later: number | null;
  /** Where the view starts, if not at the end. */
  place: Place | null;
  /** Rises when the entries are replaced by unrelated ones, so that the view starts again at the end. */
  epoch: number;
  /** Entries that streamed in here, in order. A draft and the entry it becomes share a place, and so their DOM. */
  streamed: number[];
}

/** Joins a freshly opened chat to the one on screen, keeping earlier pages while they are still its past. */
export function reopened(agent: string, fresh: Chat, shown: ChatState | null): ChatState {
  const anew = { ...fresh, agent, epoch: shown ? shown.epoch + 1 : 0, streamed: [], later: null, place: null };
  if (!shown || shown.later !== null) return anew;
  const joint = shown.entries.findIndex((entry) => entry.id === fresh.entries[0]?.id);
  // After a fork, the joint may be a new entry that arrived behind dropped ones.
  if (joint < 0 || (shown.entries[joint - 1]?.id ?? 0) > (fresh.earlier ?? 0)) return anew;
  return { ...shown, ...fresh, entries: [...shown.entries.slice(0, joint), ...fresh.entries], earlier: shown.earlier };
}

export function changed(chat: ChatState, change: Exclude<ChatChange, { type: "forked" }>): ChatState {
  switch (change.type) {
    case "entry":
      return appended(chat, change.entry);
    case "amended":
      return { ...chat, entries: chat.entries.map((entry) => (entry.id === change.entry.id ? change.entry : entry)) };
    case "queue":
      return { ...chat, queue: change.queue };
    case "returned":
      return { ...chat, returned: change.returned };
    case "context":
      return { ...chat, context: change.context };
    case "compacting":
      return { ...chat, compacting: change.on };
    case "activity":
      return { ...chat, activity: change.activity };
    case "draft":
      return during(chat, ({ draft }) => ({ draft: extendDraft(draft, change.pieces) }));
    case "running":
      return during(chat, ({ running, progress }) => ({
        running: { ...running, [change.call]: change.output },
        progress: change.progress ? { ...progress, [change.call]: change.progress } : progress,
      }));
    case "retry":
      return during(chat, () => ({ retry: change.retry }));
  }
}

function appended(before: ChatState, entry: Entry): ChatState {
  if (entry.id <= (before.entries.at(-1)?.id ?? 0)) return before;
  const chat = before.later === null ? { ...before, entries: [...before.entries, entry] } : before;
  if (entry.kind === "agenda") return { ...chat, agenda: entry };
  if (entry.kind === "assistant")
    return during({ ...chat, streamed: [...chat.streamed, entry.id] }, () => ({ draft: [] }));
  if (entry.kind === "result") return during(chat, ({ running: { [entry.call]: _, ...running } }) => ({ running }));
  return chat;
}

function during(chat: ChatState, change: (activity: Activity) => Partial<Activity>): ChatState {
  return chat.activity ? { ...chat, activity: { ...chat.activity, ...change(chat.activity) } } : chat;
}
