import type { Activity } from "../../app/contract/agents.ts";
import { extendDraft } from "../../app/contract/draft.ts";
import type { Entry } from "../../app/contract/entries.ts";
import type { Chat, ChatChange } from "../../app/contract/events.ts";

export interface ChatState extends Chat {
  agent: string;
  /** Rises when the entries are replaced by unrelated ones, so that the view starts again at the end. */
  epoch: number;
  /** Entries that streamed in here, in order. A draft and the entry it becomes share a place, and so their DOM. */
  streamed: number[];
}

/** Joins a freshly opened chat to the one on screen, keeping earlier pages while they are still its past. */
export function reopened(agent: string, fresh: Chat, shown: ChatState | null): ChatState {
  if (!shown) return { ...fresh, agent, epoch: 0, streamed: [] };
  const joint = shown.entries.findIndex((entry) => entry.id === fresh.entries[0]?.id);
  if (joint < 0) return { ...fresh, agent, epoch: shown.epoch + 1, streamed: [] };
  return { ...shown, ...fresh, entries: [...shown.entries.slice(0, joint), ...fresh.entries], earlier: shown.earlier };
}

export function changed(chat: ChatState, change: Exclude<ChatChange, { type: "forked" }>): ChatState {
  switch (change.type) {
    case "entry":
      return appended(chat, change.entry);
    case "queue":
      return { ...chat, queue: change.queue };
    case "context":
      return { ...chat, context: change.context };
    case "compacting":
      return { ...chat, compacting: change.on };
    case "activity":
      return { ...chat, activity: change.activity };
    case "draft":
      return during(chat, ({ draft }) => ({ draft: extendDraft(draft, change.pieces) }));
    case "running":
      return during(chat, ({ running }) => ({ running: { ...running, [change.call]: change.output } }));
    case "retry":
      return during(chat, () => ({ retry: change.retry }));
  }
}

function appended(before: ChatState, entry: Entry): ChatState {
  if (entry.id <= (before.entries.at(-1)?.id ?? 0)) return before;
  const chat = { ...before, entries: [...before.entries, entry] };
  if (entry.kind === "assistant")
    return during({ ...chat, streamed: [...chat.streamed, entry.id] }, () => ({ draft: [] }));
  if (entry.kind === "result") return during(chat, ({ running: { [entry.call]: _, ...running } }) => ({ running }));
  return chat;
}

function during(chat: ChatState, change: (activity: Activity) => Partial<Activity>): ChatState {
  return chat.activity ? { ...chat, activity: { ...chat.activity, ...change(chat.activity) } } : chat;
}
