import { create } from "zustand";
import { messageOf } from "../../app/contract/errors.ts";
import type { ChatEvent } from "../../app/contract/events.ts";
import { call, isDisconnected } from "../host/connection.ts";
import { attempt } from "../ui/toasts.tsx";
import { type ChatState, changed, reopened } from "./chat-state.ts";

interface ChatStore {
  /** The agent on screen. `chat` is null until its first page arrives. */
  agent: string | null;
  chat: ChatState | null;
  problem: string | null;
}

export const useChat = create<ChatStore>(() => ({ agent: null, chat: null, problem: null }));

export function showChat(agent: string | null): void {
  const left = useChat.getState().agent;
  if (agent === left) return;
  // Closing fails only when the agent or the connection is gone, and then it is closed already.
  if (left) call("chat.close", { to: left }).catch(() => {});
  useChat.setState({ agent, chat: null, problem: null });
  void loadChat();
}

export async function loadChat(): Promise<void> {
  const { agent } = useChat.getState();
  if (!agent) return;
  try {
    const fresh = await call("chat.open", { to: agent });
    useChat.setState((now) => (now.agent === agent ? { chat: reopened(agent, fresh, now.chat), problem: null } : now));
  } catch (error) {
    if (!isDisconnected(error) && useChat.getState().agent === agent) useChat.setState({ problem: messageOf(error) });
  }
}

export function applyChatEvent(event: ChatEvent): void {
  const { chat } = useChat.getState();
  if (chat?.agent !== event.chat) return;
  if (event.type === "forked") void loadChat();
  else useChat.setState({ chat: changed(chat, event) });
}

let paging = false;

export async function loadEarlier(): Promise<void> {
  const asked = useChat.getState().chat;
  if (paging || !asked?.earlier) return;
  paging = true;
  const page = await attempt(call("chat.page", { to: asked.agent, from: asked.earlier }));
  paging = false;
  const { chat } = useChat.getState();
  if (page && chat?.agent === asked.agent && chat.earlier === asked.earlier)
    useChat.setState({ chat: { ...chat, entries: [...page.entries, ...chat.entries], earlier: page.earlier } });
}
