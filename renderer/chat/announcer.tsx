import type { ChatState } from "./chat-state.ts";
import { useChat } from "./chat-store.ts";

/** A longer answer is better read in the transcript, where the listener can pause and skip. */
const MAX_SPOKEN_CHARS = 600;

/** Tells a screen reader when a turn starts and how it ends. The stream itself would drown it. */
export function Announcer({ name }: { name: string }) {
  const news = useChat(({ chat }) => (chat ? newsOf(chat, name) : ""));
  return (
    <p role="status" className="sr-only">
      {news}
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
