import { createContext, use } from "react";
import { create, useStore } from "zustand";
import type { Entry } from "../../app/contract/entries.ts";
import { messageOf } from "../../app/contract/errors.ts";
import type { ChatEvent } from "../../app/contract/events.ts";
import { call, isDisconnected } from "../host/connection.ts";
import { attempt } from "../ui/toasts.tsx";
import { isTyping } from "../ui/typing.ts";
import { type ChatState, changed, type Place, reopened } from "./chat-state.ts";
import { paceDrafts } from "./pacing.ts";

interface ChatStore {
  /** The agent on screen. `chat` is null until its first page arrives. */
  agent: string | null;
  chat: ChatState | null;
  problem: string | null;
}

const PAGE_BEYOND = {
  earlier: (to: string, from: number) => call("chat.page", { to, from }),
  later: (to: string, entry: number) => call("chat.after", { to, entry }),
};

/** One conversation, as far as this window has loaded it. */
function createChatView() {
  const useChat = create<ChatStore>(() => ({ agent: null, chat: null, problem: null }));

  const drafts = paceDrafts(
    (pieces) => useChat.setState(({ chat }) => ({ chat: chat && changed(chat, { type: "draft", pieces }) })),
    isTyping,
  );

  function showChat(agent: string | null): void {
    const left = useChat.getState().agent;
    if (agent === left) return;
    drafts.flush();
    // Closing fails only when the agent or the connection is gone, and then it is closed already.
    if (left) call("chat.close", { to: left }).catch(() => {});
    useChat.setState({ agent, chat: null, problem: null });
    void loadChat();
  }

  async function loadChat(): Promise<void> {
    const { agent } = useChat.getState();
    if (!agent) return;
    try {
      const fresh = await call("chat.open", { to: agent });
      drafts.flush();
      useChat.setState((now) =>
        now.agent === agent ? { chat: reopened(agent, fresh, now.chat), problem: null } : now,
      );
    } catch (error) {
      if (!isDisconnected(error) && useChat.getState().agent === agent) useChat.setState({ problem: messageOf(error) });
    }
  }

  function applyChatEvent(event: ChatEvent): void {
    if (event.type !== "draft") drafts.flush();
    const { chat } = useChat.getState();
    if (chat?.agent !== event.chat) return;
    if (event.type === "draft") drafts.add(event.pieces);
    else if (event.type === "forked") void loadChat();
    else useChat.setState({ chat: changed(chat, event) });
  }

  /** Shows the pages on either side of a place in the chat on screen, and none of those between there and the end. */
  async function showPlace(to: string, place: Place): Promise<void> {
    const before = await PAGE_BEYOND.earlier(to, place.entry);
    // Asked last and used at once, so that events go on exactly from where it ends.
    const after = await PAGE_BEYOND.later(to, place.entry);
    const { chat } = useChat.getState();
    if (chat?.agent !== to) return;
    const entries = [...before.entries, ...after.entries];
    useChat.setState({ chat: { ...chat, ...before, ...after, entries, place, streamed: [], epoch: chat.epoch + 1 } });
  }

  function keepNewest(count: number): void {
    const { chat } = useChat.getState();
    const earlier = chat?.entries.at(-count - 1)?.id;
    if (chat && earlier) useChat.setState({ chat: { ...chat, entries: chat.entries.slice(-count), earlier } });
  }

  const paging = new Set<string>();

  /** Loads the page beyond one edge of what is here. Asked again meanwhile, it does nothing. */
  async function loadPage(edge: keyof typeof PAGE_BEYOND): Promise<void> {
    const asked = useChat.getState().chat;
    const from = asked?.[edge];
    const key = `${asked?.agent} ${edge} ${from}`;
    if (!from || paging.has(key)) return;
    paging.add(key);
    const page = await attempt<{ entries: Entry[] }>(PAGE_BEYOND[edge](asked.agent, from));
    paging.delete(key);
    const { chat } = useChat.getState();
    if (!page || chat?.agent !== asked.agent || chat[edge] !== from) return;
    const entries = edge === "earlier" ? [...page.entries, ...chat.entries] : [...chat.entries, ...page.entries];
    useChat.setState({ chat: { ...chat, ...page, entries } });
  }

  return { useChat, showChat, loadChat, applyChatEvent, showPlace, keepNewest, loadPage };
}

const mainChat = createChatView();
export const { useChat, showChat, loadChat, showPlace } = mainChat;
/** The side conversation of the open page. */
export const zoneChat = createChatView();
export const CHAT_VIEWS = [mainChat, zoneChat];

/** Which of the two a transcript's parts draw. */
export const ChatView = createContext(mainChat);

export function useDrawnChat<Value>(select: (store: ChatStore) => Value): Value {
  return useStore(use(ChatView).useChat, select);
}
