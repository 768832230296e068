import type { ChatChange, HostEvent, ParlorEvent } from "../contract/events.ts";
import type { Store } from "../store/store.ts";

type Listener<Event = ParlorEvent> = (event: Event) => void;

export type Events = ReturnType<typeof createEvents>;

/** Tells clients what changed, only once it is committed. A chat that nobody has open costs nothing. */
export function createEvents(store: Store) {
  const hostListeners = new Set<Listener<HostEvent>>();
  const chatListeners = new Map<string, Set<Listener>>();

  return {
    toHost(event: HostEvent) {
      store.afterCommit(() => {
        for (const listener of hostListeners) listener(event);
      });
    },

    /** `describe` is called at once, and only if the chat is open somewhere. */
    toChat(chat: string, describe: () => ChatChange | undefined) {
      const change = chatListeners.has(chat) ? describe() : undefined;
      if (!change) return;
      store.afterCommit(() => {
        for (const listener of chatListeners.get(chat) ?? []) listener({ chat, ...change });
      });
    },

    isOpen: (chat: string) => chatListeners.has(chat),

    onHost(listener: Listener<HostEvent>): () => void {
      hostListeners.add(listener);
      return () => hostListeners.delete(listener);
    },

    onChat(chat: string, listener: Listener): () => void {
      const listeners = chatListeners.get(chat) ?? new Set();
      chatListeners.set(chat, listeners.add(listener));
      return () => {
        if (listeners.delete(listener) && listeners.size === 0) chatListeners.delete(chat);
      };
    },
  };
}

/** The agent that an event shows to be archived, dropped or deleted. */
export function retiredBy(event: HostEvent): string | undefined {
  if (event.type === "agent-deleted") return event.id;
  return event.type === "agent" && event.agent.archived ? event.agent.id : undefined;
}
