import type { Agent } from "../../app/contract/agents.ts";
import { noticeOf } from "../../app/contract/notices.ts";
import { useHost } from "../host/host-store.ts";
import { pendingIn } from "../questions/pending.ts";
import type { ChatState } from "./chat-state.ts";
import { useDrawnChat } from "./chat-store.ts";

/** A longer answer is better read in the transcript, where the listener can pause and skip. */
const MAX_SPOKEN_CHARS = 600;

/** Tells a screen reader when a turn starts, what it asks and how it ends. The stream itself would drown it. */
export function Announcer({ agent: { id, name } }: { agent: Agent }) {
  const question = useHost((host) => pendingIn(host, id).at(-1)?.question);
  const notice = question && noticeOf(name, question);
  const news = useDrawnChat(({ chat }) => (chat ? newsOf(chat, name) : ""));
  return (
    <p role="status" className="sr-only">
      {notice ? `${notice.title}: ${notice.body}` : news}
    </p>
  );
}

function newsOf({ activity, entries }: ChatState, name: string): string {
  if (activity) return activity.retry ? `${name} will try again shortly.` : `${name} is working.`;
  const end = entries.at(-1);
  if (end?.kind !== "end") return "";
  if (end.outcome !== "done") return `${name} ${end.outcome === "failed" ? "needs your attention" : "has stopped"}.`;
  const reply = entries.at(-2);
  const texts = reply?.kind === "assistant" ? reply.blocks.filter((block) => block.type === "text") : [];
  return `${name} finished. ${texts.at(-1)?.text.slice(0, MAX_SPOKEN_CHARS) ?? ""}`;
}
